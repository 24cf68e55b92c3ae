#pragma once

#include "gst/tool/files/text.hpp"

#include <cmath>

namespace kfft::tool {

/// A CSV heading's fields for some bins, each after a comma. A value that has no frequency, such as a cepstral
/// coefficient, is c0, c1 and so on.
[[nodiscard]] inline std::string frequency_fields(std::span<const double> frequencies) {
    std::string text;
    for (std::size_t index = 0; index < frequencies.size(); ++index)
        text.append(",").append(std::isnan(frequencies[index]) ? "c" + std::to_string(index)
                                                               : decimal(frequencies[index]));
    return text;
}

}  // namespace kfft::tool
