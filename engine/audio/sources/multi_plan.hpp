// Several resolutions at once: each band comes from the first of fft-size, twice that and so on, at which it spans two
// bins. The bands of a long window lie in its lowest bins, so a short transform at a lower rate gives the same.
#pragma once

#include "audio/sources/pyramid.hpp"

namespace kfft::detail {

/// One length of window, and the bands that it gives.
struct resolution {
    /// At the full rate.
    framing_part sizes;
    placed_window window;
    std::vector<std::size_t> bands;

    [[nodiscard]] std::size_t transform_size() const { return sizes.fft_size >> window.level; }
};

/// Those that give any band, from the shortest window up.
[[nodiscard]] std::vector<resolution> plan_resolutions(const source_parts& parts);

}  // namespace kfft::detail
