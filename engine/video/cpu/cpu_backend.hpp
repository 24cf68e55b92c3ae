#pragma once

#include "video/backend.hpp"

#include <kfft/options.hpp>

namespace kfft::detail::video {

/// `automatic` is the widest instruction set that runs here. Throws backend_error for one that this CPU lacks.
[[nodiscard]] std::shared_ptr<const backend> open_cpu_backend(backend_kind, unsigned threads);

}  // namespace kfft::detail::video
