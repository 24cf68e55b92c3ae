#pragma once

#include "common/windows.hpp"
#include "options/audio_parts.hpp"

#include <cmath>

namespace kfft::detail {

/// The further amplitude factor of DC and Nyquist, which have no mirror image.
[[nodiscard]] inline double edge_gain(normalization kind) {
    return kind == normalization::amplitude ? 0.5 : kind == normalization::density ? std::sqrt(0.5) : 1;
}

/// The amplitude factors that an audio spectrum carries.
struct audio_gain {
    audio_gain(const window_function& window, normalization kind, const input_part& input)
        : overall(window.gain(kind) * input.gain), edge(input.is_iq ? 1 : edge_gain(kind)) {
        // A bin of real samples stands for its mirror image too.
        const double sides = input.is_iq ? 1 : 2;
        if (kind == normalization::amplitude)
            overall *= sides;
        else if (kind == normalization::density)
            overall *= std::sqrt(sides / input.format.rate);
    }

    /// On every bin.
    double overall;
    double edge;
};

}  // namespace kfft::detail
