#pragma once

#include "fft/device/plan_context.hpp"
#include "fft/window_transform.hpp"

namespace kfft::detail::gpu {

/// A batch of windows takes one upload and one download. In between, the device weights and transforms them, and takes
/// and sums their power. It has been tried against the CPU.
[[nodiscard]] std::unique_ptr<window_transform> make_device_windows(const std::shared_ptr<plan_context>&,
                                                                    const window_setup&);

}  // namespace kfft::detail::gpu
