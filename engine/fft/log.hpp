#pragma once

#include <kfft/error.hpp>
#include <kfft/log.hpp>

#include <string>

namespace kfft::detail {

/// For what happens once for each plan or run. The text is built even if nobody listens, so keep it off hot paths.
KFFT_EXPORT void log_line(log_level level, const std::string& text, source_place place = source_place());

}  // namespace kfft::detail
