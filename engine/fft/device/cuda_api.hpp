// The parts of the CUDA driver and of NVRTC that kfft uses, declared here so that building needs no toolkit.
#pragma once

#include "fft/device/shared_library.hpp"

#include <cstdint>
#include <vector>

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
    cuda_stream_non_blocking = 1,
    cuda_event_without_timing = 2,
};

#define KFFT_LOAD(name, version, ...) cuda_status (*name)(__VA_ARGS__) = library[#name version]

struct cuda_api {
    shared_library library{{"libcuda.so.1"}, "CUDA needs an NVIDIA GPU and its driver; choose another backend"};

    KFFT_LOAD(cuInit, "", unsigned);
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
    KFFT_LOAD(cuModuleLoadData, "", cuda_handle*, const void*);
    KFFT_LOAD(cuModuleUnload, "", cuda_handle);
    KFFT_LOAD(cuModuleGetFunction, "", cuda_handle*, cuda_handle, const char*);
    KFFT_LOAD(cuFuncGetAttribute, "", int*, int, cuda_handle);
    KFFT_LOAD(cuMemAlloc, "_v2", cuda_address*, std::size_t);
    KFFT_LOAD(cuMemFree, "_v2", cuda_address);
    KFFT_LOAD(cuMemcpyHtoDAsync, "_v2", cuda_address, const void*, std::size_t, cuda_handle);
    KFFT_LOAD(cuMemcpyDtoHAsync, "_v2", void*, cuda_address, std::size_t, cuda_handle);
    KFFT_LOAD(cuMemcpy2DAsync, "_v2", const cuda_copy*, cuda_handle);
    KFFT_LOAD(cuStreamCreate, "", cuda_handle*, unsigned);
    KFFT_LOAD(cuStreamDestroy, "_v2", cuda_handle);
    KFFT_LOAD(cuStreamSynchronize, "", cuda_handle);
    KFFT_LOAD(cuStreamWaitEvent, "", cuda_handle, cuda_handle, unsigned);
    KFFT_LOAD(cuEventCreate, "", cuda_handle*, unsigned);
    KFFT_LOAD(cuEventDestroy, "_v2", cuda_handle);
    KFFT_LOAD(cuEventRecord, "", cuda_handle, cuda_handle);
    KFFT_LOAD(cuLaunchKernel, "", cuda_handle, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
              cuda_handle, void**, void**);
};

struct nvrtc_api {
    shared_library library{{"libnvrtc.so", "libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so.11.2"},
                           "CUDA needs NVRTC 11.2 or later to build its kernels; install it or choose another backend"};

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

/// What cuModuleLoadData takes, for a compute capability such as 87. Needs NVRTC but no GPU.
[[nodiscard]] std::string compile_for_cuda(std::string_view text, std::vector<std::string> options, int architecture);

}  // namespace kfft::detail::gpu
