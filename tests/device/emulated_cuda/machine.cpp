// Settings, devices and contexts.
#include "machine.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace emulation {
namespace {

constexpr int most_devices = 4;
/// Roomy, because GStreamer's nvcodec plugin leaves contexts pushed when it finds no codec.
thread_local std::array<CUcontext, 256> context_stack;
thread_local std::size_t contexts_pushed = 0;

CUcontext primary_context(CUdevice device) {
    static std::array<CUcontext, most_devices> contexts{};
    if (contexts.at(device) == nullptr)
        contexts[device] = new CUctx_st{device};
    return contexts[device];
}

}  // namespace

long setting(const std::string& name, long otherwise) {
    const char* text = std::getenv(("KFFT_EMULATOR_" + name).c_str());
    return text != nullptr ? std::atol(text) : otherwise;
}

void log(const std::string& line) {
    if (const char* path = std::getenv("KFFT_EMULATOR_LOG")) {
        const int file = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0644);
        require(dprintf(file, "%s\n", line.c_str()) > 0, "KFFT_EMULATOR_LOG", "the file cannot be written");
        close(file);
    }
}

void require(bool holds, const char* call, const char* rule) {
    if (!holds) {
        std::fprintf(stderr, "CUDA emulator: %s: %s\n", call, rule);
        std::abort();
    }
}

std::unique_lock<std::recursive_mutex> lock() {
    static std::recursive_mutex mutex;
    return std::unique_lock(mutex);
}

CUcontext current_context(const char* call) {
    require(contexts_pushed > 0, call, "no context is current");
    CUcontext context = context_stack[contexts_pushed - 1];
    require(context->users > 0, call, "the current context has been destroyed");
    return context;
}

CUresult& health() {
    static CUresult status = CUDA_SUCCESS;
    return status;
}

}  // namespace emulation

using namespace emulation;

CUresult cuInit(unsigned) {
    return setting("DEVICES", 1) > 0 ? CUDA_SUCCESS : CUDA_ERROR_NO_DEVICE;
}

CUresult cuDriverGetVersion(int* version) {
    *version = int(setting("DRIVER", CUDA_VERSION));
    return CUDA_SUCCESS;
}

CUresult cuGetErrorString(CUresult, const char** text) {
    *text = "refused by the emulation";
    return CUDA_SUCCESS;
}

CUresult cuGetErrorName(CUresult status, const char** text) {
    return cuGetErrorString(status, text);
}

CUresult cuDeviceGetCount(int* count) {
    *count = int(std::min<long>(setting("DEVICES", 1), most_devices));
    return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice* device, int index) {
    *device = index;
    return index >= 0 && index < setting("DEVICES", 1) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE;
}

CUresult cuDeviceGetName(char* name, int size, CUdevice) {
    std::snprintf(name, size, "Emulation");
    return CUDA_SUCCESS;
}

CUresult cuDeviceTotalMem(size_t* bytes, CUdevice) {
    *bytes = device_bytes;
    return CUDA_SUCCESS;
}

CUresult cuDeviceCanAccessPeer(int* can, CUdevice, CUdevice) {
    *can = 0;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute name, CUdevice device) {
    switch (name) {
    case CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK: *value = largest_block; break;
    case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK:
    case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN: *value = shared_bytes; break;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR: *value = 8; break;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR: *value = 7; break;
    case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT: *value = 16; break;
    case CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT: *value = 512; break;
    case CU_DEVICE_ATTRIBUTE_PCI_BUS_ID: *value = 1 + device; break;
    default: return CUDA_ERROR_INVALID_VALUE;
    }
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device) {
    const auto held = lock();
    log("context primary " + std::to_string(device));
    ++primary_context(device)->users;
    return give(context, primary_context(device));
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
    const auto held = lock();
    require(primary_context(device)->users-- > 0, __func__, "the context is not retained");
    return CUDA_SUCCESS;
}

// The toolkit's header has moved on to a later version than the one that GStreamer loads.
extern "C" CUresult cuCtxCreate_v2(CUcontext* context, unsigned, CUdevice device) {
    const auto held = lock();
    log("context own " + std::to_string(device));
    // Never freed, so that a use after its destruction can be told.
    static auto& all = *new std::vector<CUcontext>;
    all.push_back(new CUctx_st{device, 1});
    *context = all.back();
    return cuCtxPushCurrent(*context);
}

CUresult cuCtxDestroy(CUcontext context) {
    const auto held = lock();
    require(context->users-- == 1, __func__, "the context has been destroyed");
    if (contexts_pushed > 0 && context_stack[contexts_pushed - 1] == context)
        --contexts_pushed;
    return CUDA_SUCCESS;
}

CUresult cuCtxPushCurrent(CUcontext context) {
    const auto held = lock();
    require(context != nullptr && context->users > 0, __func__, "the context has been destroyed");
    require(contexts_pushed < context_stack.size(), __func__, "contexts are pushed and not popped");
    context_stack[contexts_pushed++] = context;
    return CUDA_SUCCESS;
}

CUresult cuCtxPopCurrent(CUcontext* context) {
    require(contexts_pushed > 0, __func__, "no context is current");
    --contexts_pushed;
    if (context != nullptr)
        *context = context_stack[contexts_pushed];
    return CUDA_SUCCESS;
}

CUresult cuCtxGetCurrent(CUcontext* context) {
    *context = contexts_pushed > 0 ? context_stack[contexts_pushed - 1] : nullptr;
    return CUDA_SUCCESS;
}

CUresult cuCtxGetDevice(CUdevice* device) {
    const auto held = lock();
    return give(device, current_context(__func__)->device);
}
