#pragma once

#include "fft/device/shared_library.hpp"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

namespace kfft::detail::gpu {

/// The ICD loader's functions. The loader itself loads no driver until the platforms are listed.
struct opencl_api {
    static constexpr const char* file = "libOpenCL.so.1";
    static constexpr const char* advice =
        "OpenCL is not installed; install ocl-icd-libopencl1 and a driver, or choose another backend";
    shared_library loader{{file}, advice};

// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a member's name.
#define KFFT_LOAD(name) decltype(&::name) name = loader[#name]
    KFFT_LOAD(clBuildProgram);
    KFFT_LOAD(clCreateBuffer);
    KFFT_LOAD(clCreateCommandQueue);
    KFFT_LOAD(clCreateContext);
    KFFT_LOAD(clCreateKernel);
    KFFT_LOAD(clCreateProgramWithBinary);
    KFFT_LOAD(clCreateProgramWithSource);
    KFFT_LOAD(clEnqueueCopyBufferRect);
    KFFT_LOAD(clEnqueueMapBuffer);
    KFFT_LOAD(clEnqueueNDRangeKernel);
    KFFT_LOAD(clEnqueueReadBuffer);
    KFFT_LOAD(clEnqueueReadBufferRect);
    KFFT_LOAD(clEnqueueUnmapMemObject);
    KFFT_LOAD(clEnqueueWriteBuffer);
    KFFT_LOAD(clEnqueueWriteBufferRect);
    KFFT_LOAD(clFinish);
    KFFT_LOAD(clFlush);
    KFFT_LOAD(clGetDeviceIDs);
    KFFT_LOAD(clGetDeviceInfo);
    KFFT_LOAD(clGetEventInfo);
    KFFT_LOAD(clGetKernelWorkGroupInfo);
    KFFT_LOAD(clGetPlatformIDs);
    KFFT_LOAD(clGetProgramBuildInfo);
    KFFT_LOAD(clGetProgramInfo);
    KFFT_LOAD(clReleaseCommandQueue);
    KFFT_LOAD(clReleaseContext);
    KFFT_LOAD(clReleaseEvent);
    KFFT_LOAD(clReleaseKernel);
    KFFT_LOAD(clReleaseMemObject);
    KFFT_LOAD(clReleaseProgram);
    KFFT_LOAD(clRetainEvent);
    KFFT_LOAD(clSetKernelArg);
    KFFT_LOAD(clWaitForEvents);
#undef KFFT_LOAD
};

inline const opencl_api& cl() {
    static const opencl_api api;
    return api;
}

}  // namespace kfft::detail::gpu
