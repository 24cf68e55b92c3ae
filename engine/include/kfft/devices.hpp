#pragma once

#include <kfft/options.hpp>

#include <string>
#include <vector>

namespace kfft {

/// What the option `device` can name on this backend here, with GPUs first. A backend that runs on the CPU has one
/// empty name. It loads the backend's driver, and throws backend_error, with the reason, if there is nothing to run on.
[[nodiscard]] KFFT_EXPORT std::vector<std::string> devices_of(backend_kind backend);

}  // namespace kfft
