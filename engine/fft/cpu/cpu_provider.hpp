#pragma once

#include "fft/provider.hpp"

namespace kfft::detail {

/// Throws backend_error for an instruction set that this CPU lacks.
[[nodiscard]] std::shared_ptr<const provider> open_cpu_provider(backend_kind, const engine_options&);

}  // namespace kfft::detail
