// The files under kernels/, embedded at build time.
#pragma once

#include <string_view>

namespace kfft::detail::gpu::kernel_text {

extern const std::string_view opencl_prelude;
extern const std::string_view cuda_prelude;
/// All the kernels, for either prelude.
extern const std::string_view kernels;

}  // namespace kfft::detail::gpu::kernel_text
