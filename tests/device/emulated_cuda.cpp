// A stand-in for the CUDA driver and NVRTC, built against the toolkit's own headers. It runs the kernels, compiled here
// as C++ behind the CUDA prelude, one fibre to a thread. That tries the backend's calls and argument passing where
// there is no GPU; it says nothing about a real one. Streams run at once, so it cannot find a missing wait.
#include <cuda.h>
#include <nvrtc.h>
#include <ucontext.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#define GROUP_SIZE 16
#define LANES 1
#define SPAN 1

namespace {

struct {
    unsigned x = 0;
} blockIdx, threadIdx;

struct float2 {
    float x, y;
};
struct double2 {
    double x, y;
};

constexpr int shared_bytes = 48 << 10;
ucontext_t scheduler;
std::array<ucontext_t, GROUP_SIZE> fibres;
std::function<void()> thread_body;
bool thread_done = false;

void __syncthreads() {
    swapcontext(&fibres[threadIdx.x], &scheduler);
}

void run_block() {
    static std::array<std::array<char, 1 << 16>, GROUP_SIZE> stacks;
    for (unsigned i = 0; i < GROUP_SIZE; ++i) {
        getcontext(&fibres[i]);
        fibres[i].uc_stack = {stacks[i].data(), 0, stacks[i].size()};
        fibres[i].uc_link = &scheduler;
        makecontext(
            &fibres[i], [] { thread_body(), thread_done = true; }, 0);
    }
    for (thread_done = false; !thread_done;)
        for (threadIdx.x = 0; threadIdx.x < GROUP_SIZE; ++threadIdx.x)
            swapcontext(&scheduler, &fibres[threadIdx.x]);
}

using std::atan2, std::fma, std::fmax, std::fmin, std::max, std::min, std::sqrt;

}  // namespace

#define __global__
#define __device__
#define __forceinline__ inline
#define __shared__
#define __launch_bounds__(threads)

namespace single {
#define PRECISION 32
#include "kernels/cuda/prelude.cuh"
// C linkage would give both precisions one name.
#undef KERNEL
#define KERNEL static void
#include "kernels/opencl/jobs.h"

#include "kernels/opencl/butterflies.cl"
#include "kernels/opencl/frames.cl"
#include "kernels/opencl/lines.cl"
#include "kernels/opencl/long_lines.cl"
double2 shared_memory[shared_bytes / sizeof(double2)];
}  // namespace single

#undef PRECISION
#undef KERNEL

namespace twice {
#define PRECISION 64
#include "kernels/cuda/prelude.cuh"
#undef KERNEL
#define KERNEL static void
#include "kernels/opencl/jobs.h"

#include "kernels/opencl/butterflies.cl"
#include "kernels/opencl/lines.cl"
#include "kernels/opencl/long_lines.cl"
double2 shared_memory[shared_bytes / sizeof(double2)];
}  // namespace twice

struct CUfunc_st {
    template <class... Parameters>
    CUfunc_st(void (*code)(Parameters...))
        : run([code](void** arguments) { call(code, arguments, std::index_sequence_for<Parameters...>()); }) {}

    template <class... Parameters, std::size_t... Index>
    static void call(void (*code)(Parameters...), void** arguments, std::index_sequence<Index...>) {
        code(*static_cast<Parameters*>(arguments[Index])...);
    }

    std::function<void(void**)> run;
};

struct CUmod_st {
    std::map<std::string, CUfunc_st> kernels;
};

/// The program, and the machine code made of it, is just its options.
struct _nvrtcProgram {
    std::string options;
};

namespace {

CUmod_st single_module{{{"transform_lines", single::transform_lines},
                        {"copy_lines", single::copy_lines},
                        {"untangle_lines", single::untangle_lines},
                        {"weigh_pixels", single::weigh_pixels},
                        {"smooth_power", single::smooth_power},
                        {"present_spectrum", single::present_spectrum}}};
CUmod_st double_module{{{"transform_lines", twice::transform_lines},
                        {"copy_lines", twice::copy_lines},
                        {"untangle_lines", twice::untangle_lines}}};

thread_local int contexts_pushed = 0;

CUresult in_context() {
    return contexts_pushed == 1 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_CONTEXT;
}

template <class Value, class From>
CUresult give(Value* to, From value, CUresult status = CUDA_SUCCESS) {
    *to = value;
    return status;
}

}  // namespace

// clang-format off
CUresult cuInit(unsigned) { return CUDA_SUCCESS; }
CUresult cuGetErrorString(CUresult, const char** text) { return give(text, "refused by the emulation"); }
CUresult cuDeviceGetCount(int* count) { return give(count, 1); }
CUresult cuDeviceGet(CUdevice* device, int) { return give(device, 0); }
CUresult cuDeviceGetName(char* name, int size, CUdevice) { return std::strncpy(name, "Emulation", size), CUDA_SUCCESS; }
CUresult cuDeviceTotalMem(size_t* bytes, CUdevice) { return give(bytes, 1 << 30); }
CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice) { return give(context, nullptr); }
CUresult cuCtxPushCurrent(CUcontext) { return give(&contexts_pushed, contexts_pushed + 1); }
CUresult cuCtxPopCurrent(CUcontext*) { return give(&contexts_pushed, contexts_pushed - 1); }
CUresult cuModuleUnload(CUmodule) { return in_context(); }
CUresult cuMemFree(CUdeviceptr memory) { return std::free(reinterpret_cast<void*>(memory)), in_context(); }
CUresult cuStreamCreate(CUstream* stream, unsigned) { return give(stream, nullptr, in_context()); }
CUresult cuStreamDestroy(CUstream) { return in_context(); }
CUresult cuStreamSynchronize(CUstream) { return in_context(); }
CUresult cuStreamWaitEvent(CUstream, CUevent, unsigned) { return in_context(); }
CUresult cuEventCreate(CUevent* event, unsigned) { return give(event, nullptr, in_context()); }
CUresult cuEventDestroy(CUevent) { return in_context(); }
CUresult cuEventRecord(CUevent, CUstream) { return in_context(); }
CUresult cuDevicePrimaryCtxRelease(CUdevice) { return CUDA_SUCCESS; }

nvrtcResult nvrtcDestroyProgram(nvrtcProgram* program) { return delete *program, NVRTC_SUCCESS; }
nvrtcResult nvrtcGetNumSupportedArchs(int* count) { return *count = 1, NVRTC_SUCCESS; }
nvrtcResult nvrtcGetSupportedArchs(int* known) { return *known = 87, NVRTC_SUCCESS; }
nvrtcResult nvrtcGetCUBINSize(nvrtcProgram program, size_t* size) { return *size = program->options.size(), NVRTC_SUCCESS; }
nvrtcResult nvrtcGetCUBIN(nvrtcProgram program, char* to) { return std::ranges::copy(program->options, to), NVRTC_SUCCESS; }
// clang-format on

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute name, CUdevice) {
    switch (name) {
    case CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK: return give(value, 1024);
    case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK: return give(value, shared_bytes);
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR: return give(value, 8);
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR: return give(value, 7);
    default: return CUDA_ERROR_INVALID_VALUE;
    }
}

/// Far below the device's limit, as for a kernel that needs many registers.
CUresult cuFuncGetAttribute(int* value, CUfunction_attribute name, CUfunction) {
    return give(value, GROUP_SIZE,
                name == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK ? in_context() : CUDA_ERROR_INVALID_VALUE);
}

CUresult cuModuleLoadData(CUmodule* loaded, const void* image) {
    const bool doubles = std::strstr(static_cast<const char*>(image), "-DPRECISION=64") != nullptr;
    return give(loaded, doubles ? &double_module : &single_module, in_context());
}

CUresult cuModuleGetFunction(CUfunction* function, CUmodule from, const char* name) {
    return give(function, &from->kernels.at(name), in_context());
}

CUresult cuMemAlloc(CUdeviceptr* memory, size_t bytes) {
    return give(memory, reinterpret_cast<CUdeviceptr>(std::malloc(bytes)), in_context());
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void* from, size_t bytes, CUstream) {
    std::memcpy(reinterpret_cast<void*>(to), from, bytes);
    return in_context();
}

CUresult cuMemcpyDtoHAsync(void* to, CUdeviceptr from, size_t bytes, CUstream) {
    std::memcpy(to, reinterpret_cast<void*>(from), bytes);
    return in_context();
}

CUresult cuMemcpy2DAsync(const CUDA_MEMCPY2D* copy, CUstream) {
    if (copy->srcMemoryType != CU_MEMORYTYPE_DEVICE || copy->dstMemoryType != CU_MEMORYTYPE_HOST)
        return CUDA_ERROR_INVALID_VALUE;
    for (size_t row = 0; row < copy->Height; ++row)
        cuMemcpyDtoHAsync(static_cast<char*>(copy->dstHost) + (copy->dstY + row) * copy->dstPitch + copy->dstXInBytes,
                          copy->srcDevice + (copy->srcY + row) * copy->srcPitch + copy->srcXInBytes, copy->WidthInBytes,
                          nullptr);
    return in_context();
}

CUresult cuLaunchKernel(CUfunction function, unsigned blocks, unsigned, unsigned, unsigned threads, unsigned, unsigned,
                        unsigned shared, CUstream, void** arguments, void**) {
    if (threads != GROUP_SIZE || shared > shared_bytes)
        return CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES;
    static std::mutex one_at_a_time;
    const std::scoped_lock lock(one_at_a_time);
    thread_body = [=] { function->run(arguments); };
    for (blockIdx.x = 0; blockIdx.x < blocks; ++blockIdx.x)
        run_block();
    return in_context();
}

nvrtcResult nvrtcCreateProgram(nvrtcProgram* program, const char*, const char*, int, const char* const*,
                               const char* const*) {
    *program = new _nvrtcProgram;
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int count, const char* const* options) {
    for (int i = 0; i < count; ++i)
        program->options += options[i];
    return NVRTC_SUCCESS;
}
