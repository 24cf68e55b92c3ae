// Some drivers silently compute some sizes wrongly, so each new plan is tried once. A mismatch fails the device.
// The trial also makes drivers that compile at a kernel's first launch do so at plan time.
#pragma once

#include "fft/device/transform_plan.hpp"

namespace kfft::detail::gpu {

/// Every bin and every sample, both ways.
void check_known_answer(transform_plan& plan);

[[noreturn]] void report_wrong_results(device& owner, shape size);

}  // namespace kfft::detail::gpu
