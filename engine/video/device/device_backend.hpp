// Video frames on OpenCL and CUDA devices.
#pragma once

#include "video/backend.hpp"

#include <kfft/options.hpp>

#include <vector>

namespace kfft::detail::gpu {
class device;
struct tuning;
}  // namespace kfft::detail::gpu

namespace kfft::detail::video {

/// Opens `opencl` or `cuda`. Throws backend_error with the reason if it was not built or has no device to run on.
[[nodiscard]] std::shared_ptr<const backend> open_device_backend(backend_kind, const engine_options&);

/// As gpu::open_next_accelerator.
[[nodiscard]] std::shared_ptr<const backend> next_accelerator_backend(const std::string& name_part,
                                                                      std::vector<std::string>& tried);

/// Works in someone else's CUcontext, whose device pointers then serve as sources and targets. Work on those starts
/// after all that the context's NULL stream was given before. `owner` is kept until the last thing made here is gone.
[[nodiscard]] std::shared_ptr<const backend> adopt_cuda_context(void* context, std::shared_ptr<void> owner);

/// Runs on an open device with any parameters that lie within its limits.
[[nodiscard]] std::shared_ptr<const backend> make_device_backend(std::shared_ptr<gpu::device>, const gpu::tuning&);

}  // namespace kfft::detail::video
