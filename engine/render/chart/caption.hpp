// The words with which a legend describes the source and the analysis.
#pragma once

#include <kfft/media.hpp>
#include <kfft/settings.hpp>

#include <string>
#include <vector>

namespace kfft::render {

/// The lowest and the highest sample rate in a picture.
struct rate_range {
    unsigned lowest = 0;
    unsigned highest = 0;
};

[[nodiscard]] std::vector<std::string> caption_of(const analysis_settings& resolved, rate_range, unsigned channels,
                                                  bool reassigned);
[[nodiscard]] std::vector<std::string> caption_of(const analysis_settings& resolved, const video_format&);

/// What audio levels are measured against.
[[nodiscard]] std::string level_unit_of(normalization);

}  // namespace kfft::render
