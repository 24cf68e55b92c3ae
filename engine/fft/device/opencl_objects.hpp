// What the OpenCL device and its queues share.
#pragma once

#include "fft/device/device.hpp"
#include "fft/device/opencl_api.hpp"

#include <type_traits>

namespace kfft::detail::gpu::opencl {

struct releaser {
    void operator()(cl_command_queue handle) const { cl().clReleaseCommandQueue(handle); }
    void operator()(cl_context handle) const { cl().clReleaseContext(handle); }
    void operator()(cl_event handle) const { cl().clReleaseEvent(handle); }
    void operator()(cl_kernel handle) const { cl().clReleaseKernel(handle); }
    void operator()(cl_mem handle) const { cl().clReleaseMemObject(handle); }
    void operator()(cl_program handle) const { cl().clReleaseProgram(handle); }
};

template <class Handle>
using owned = std::unique_ptr<std::remove_pointer_t<Handle>, releaser>;

inline std::string explain(cl_int status) {
    std::string code = "OpenCL error " + std::to_string(status);
    switch (status) {
    case CL_DEVICE_NOT_AVAILABLE: return code + ", the device is not available";
    case CL_COMPILER_NOT_AVAILABLE: return code + ", the driver has no compiler";
    case CL_MEM_OBJECT_ALLOCATION_FAILURE: return code + ", out of device memory";
    case CL_OUT_OF_RESOURCES: return code + ", the device is lost or out of resources";
    case CL_OUT_OF_HOST_MEMORY: return code + ", out of memory";
    case CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST: return code + ", the device gave up on a command";
    default: return code;
    }
}

inline void check(device& owner, cl_int status, const char* action) {
    if (status != CL_SUCCESS)
        owner.fail(std::string(action) + " failed (" + explain(status) + ")");
}

template <class Create, class... Arguments>
auto create(device& owner, const char* action, Create function, Arguments... arguments) {
    cl_int status = CL_SUCCESS;
    owned<decltype(function(arguments..., &status))> made(function(arguments..., &status));
    check(owner, status, action);
    return made;
}

inline cl_mem memory_of(const buffer& any) {
    return reinterpret_cast<cl_mem>(any.handle());
}

struct opencl_kernel final : kernel {
    owned<cl_kernel> handle;
};

/// `driver_spins` tells that clWaitForEvents keeps a core busy.
[[nodiscard]] std::unique_ptr<queue> make_queue(device& owner, cl_context, cl_device_id, bool driver_spins);

}  // namespace kfft::detail::gpu::opencl
