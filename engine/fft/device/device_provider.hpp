#pragma once

#include "fft/device/kernel_set.hpp"
#include "fft/provider.hpp"

namespace kfft::detail {

/// Opens `opencl` or `cuda`. Throws backend_error with the reason if it was not built or has no device to run on.
[[nodiscard]] std::shared_ptr<const provider> open_device_provider(backend_kind, const engine_options&);

/// Runs on an open device with other parameters than those that suit it, which must lie within its limits.
[[nodiscard]] std::shared_ptr<const provider> make_device_provider(std::shared_ptr<gpu::device>, gpu::tuning);

}  // namespace kfft::detail
