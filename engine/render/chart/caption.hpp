// The words with which a legend describes the source and the analysis.
#pragma once

#include "options/parts.hpp"

#include <string>

namespace kfft::render {

/// Such as "Hann" or "Kaiser (β 14)".
[[nodiscard]] std::string window_text(const detail::window_part&);
[[nodiscard]] std::string smoothing_text(double seconds);

}  // namespace kfft::render
