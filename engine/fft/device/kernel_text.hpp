// The files under kernels/, embedded at build time. kernels/opencl/meson.build tells which each name holds.
#pragma once

#include <string_view>

namespace kfft::detail::gpu::kernel_text {

extern const std::string_view opencl_prelude;
extern const std::string_view cuda_prelude;
extern const std::string_view jobs;
extern const std::string_view lines;
extern const std::string_view windows;
extern const std::string_view fused_real;
extern const std::string_view fused_samples;

}  // namespace kfft::detail::gpu::kernel_text
