// The parts of the CUDA driver and of NVRTC that kfft uses, declared here so that building needs no toolkit.
#pragma once

#include "fft/device/shared_library.hpp"

#include <cstdint>

namespace kfft::detail::gpu {

using cuda_status = int;
using cuda_handle = void*;
using cuda_address = std::uintptr_t;

/// CUDA_MEMCPY2D.
struct cuda_copy {
    enum memory_kind : int { host = 1, device = 2 };
    struct side {
        std::size_t x_bytes = 0;
        std::size_t y = 0;
        memory_kind kind = host;
        const void* host_memory = nullptr;
        cuda_address device_memory = 0;
        cuda_handle array = nullptr;
        std::size_t pitch = 0;
    };
    side from;
    side to;
    std::size_t row_bytes = 0;
    std::size_t rows = 0;
};

enum cuda_constant : int {
    cuda_device_threads_per_block = 1,
    cuda_device_shared_memory_per_block = 8,
    cuda_device_major = 75,
    cuda_device_minor = 76,
    cuda_function_threads_per_block = 0,
    cuda_not_initialised = 3,
    cuda_stream_non_blocking = 1,
    cuda_event_blocking = 1,
    cuda_event_without_timing = 2,
    cuda_pinned_portable = 1,
};

#define KFFT_LOAD(name, version, ...) cuda_status (*name)(__VA_ARGS__) = library[#name version]

struct cuda_api {
    static constexpr const char* file = "libcuda.so.1";
    static constexpr const char* advice = "CUDA needs an NVIDIA GPU and its driver; choose another backend";
    shared_library library{{file}, advice};

    KFFT_LOAD(cuInit, "", unsigned);
    KFFT_LOAD(cuDriverGetVersion, "", int*);
    KFFT_LOAD(cuGetErrorString, "", cuda_status, const char**);
    KFFT_LOAD(cuDeviceGetCount, "", int*);
    KFFT_LOAD(cuDeviceGet, "", int*, int);
    KFFT_LOAD(cuDeviceGetName, "", char*, int, int);
    KFFT_LOAD(cuDeviceGetAttribute, "", int*, int, int);
    KFFT_LOAD(cuDeviceTotalMem, "_v2", std::size_t*, int);
    KFFT_LOAD(cuDevicePrimaryCtxRetain, "", cuda_handle*, int);
    KFFT_LOAD(cuDevicePrimaryCtxRelease, "_v2", int);
    KFFT_LOAD(cuCtxPushCurrent, "_v2", cuda_handle);
    KFFT_LOAD(cuCtxPopCurrent, "_v2", cuda_handle*);
    KFFT_LOAD(cuCtxGetDevice, "", int*);
    KFFT_LOAD(cuModuleLoadData, "", cuda_handle*, const void*);
    KFFT_LOAD(cuModuleUnload, "", cuda_handle);
    KFFT_LOAD(cuModuleGetFunction, "", cuda_handle*, cuda_handle, const char*);
    KFFT_LOAD(cuFuncGetAttribute, "", int*, int, cuda_handle);
    KFFT_LOAD(cuMemAlloc, "_v2", cuda_address*, std::size_t);
    KFFT_LOAD(cuMemFree, "_v2", cuda_address);
    KFFT_LOAD(cuMemHostAlloc, "", void**, std::size_t, unsigned);
    KFFT_LOAD(cuMemFreeHost, "", void*);
    KFFT_LOAD(cuMemcpyHtoDAsync, "_v2", cuda_address, const void*, std::size_t, cuda_handle);
    KFFT_LOAD(cuMemcpyDtoHAsync, "_v2", void*, cuda_address, std::size_t, cuda_handle);
    KFFT_LOAD(cuMemcpyDtoDAsync, "_v2", cuda_address, cuda_address, std::size_t, cuda_handle);
    KFFT_LOAD(cuMemcpy2DAsync, "_v2", const cuda_copy*, cuda_handle);
    KFFT_LOAD(cuStreamCreate, "", cuda_handle*, unsigned);
    KFFT_LOAD(cuStreamDestroy, "_v2", cuda_handle);
    KFFT_LOAD(cuStreamSynchronize, "", cuda_handle);
    KFFT_LOAD(cuStreamWaitEvent, "", cuda_handle, cuda_handle, unsigned);
    KFFT_LOAD(cuEventCreate, "", cuda_handle*, unsigned);
    KFFT_LOAD(cuEventDestroy, "_v2", cuda_handle);
    KFFT_LOAD(cuEventRecord, "", cuda_handle, cuda_handle);
    KFFT_LOAD(cuEventSynchronize, "", cuda_handle);
    KFFT_LOAD(cuLaunchKernel, "", cuda_handle, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
              cuda_handle, void**, void**);
};

struct nvrtc_api {
    shared_library library;

    KFFT_LOAD(nvrtcVersion, "", int*, int*);
    KFFT_LOAD(nvrtcCreateProgram, "", cuda_handle*, const char*, const char*, int, const char* const*,
              const char* const*);
    KFFT_LOAD(nvrtcDestroyProgram, "", cuda_handle*);
    KFFT_LOAD(nvrtcCompileProgram, "", cuda_handle, int, const char* const*);
    KFFT_LOAD(nvrtcGetNumSupportedArchs, "", int*);
    KFFT_LOAD(nvrtcGetSupportedArchs, "", int*);
    KFFT_LOAD(nvrtcGetProgramLogSize, "", cuda_handle, std::size_t*);
    KFFT_LOAD(nvrtcGetProgramLog, "", cuda_handle, char*);
    KFFT_LOAD(nvrtcGetCUBINSize, "", cuda_handle, std::size_t*);
    KFFT_LOAD(nvrtcGetCUBIN, "", cuda_handle, char*);
    KFFT_LOAD(nvrtcGetPTXSize, "", cuda_handle, std::size_t*);
    KFFT_LOAD(nvrtcGetPTX, "", cuda_handle, char*);
};

#undef KFFT_LOAD

inline const cuda_api& cu() {
    static const cuda_api api;
    return api;
}

}  // namespace kfft::detail::gpu
