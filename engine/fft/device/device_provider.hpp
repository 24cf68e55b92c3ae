#pragma once

#include "fft/provider.hpp"

namespace kfft::detail {

/// Opens `opencl` or `cuda`. Throws backend_error with the reason if it was not built or has no device to run on.
[[nodiscard]] std::shared_ptr<const provider> open_device_provider(backend_kind, const engine_options&);

/// The GPU or accelerator that `automatic` sends frames to, or null if there is none.
[[nodiscard]] std::shared_ptr<const provider> find_accelerator(const engine_options&);

}  // namespace kfft::detail
