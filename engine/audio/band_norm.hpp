#pragma once

#include "options/feature_parts.hpp"

#include <span>

namespace kfft::detail {

/// Normalizes each of a frame's values over the frames. Only the first `counted` frames enter the statistics.
void normalize_bands(band_norm kind, std::span<float> frames, std::size_t frame_size, std::size_t counted);

}  // namespace kfft::detail
