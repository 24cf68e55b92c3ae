// Some drivers silently compute some sizes wrongly, so each new plan is tried once. A mismatch fails the device.
// The trial also makes drivers that compile at a kernel's first launch do so at plan time.
#pragma once

#include "fft/device/device_frames.hpp"

namespace kfft::detail::gpu {

/// Every bin and every sample, both ways.
void check_known_answer(transform_plan& plan);

/// The transform as above, then a frame's whole way at a grid of bins.
void check_known_answer(device_frames& frames, const frame_setup& setup);

}  // namespace kfft::detail::gpu
