#pragma once

#include "common/frequency_scale.hpp"

#include <cstddef>

namespace kfft::render {

/// What an axis measures, which decides its ticks and their unit.
enum class quantity { hertz, seconds, decibels, radians, cycles_per_pixel };

/// Runs from `low`, at the left or the bottom, to `high`, which may be the smaller of the two.
struct axis {
    quantity measures = quantity::hertz;
    double low = 0;
    double high = 1;
    freq_scale scale = freq_scale::linear;
    mel_style style = mel_style::slaney;
    double tuning = detail::concert_pitch;
    /// Of the octave scale, whose labels are those of its bands.
    unsigned bands_per_octave = 0;

    [[nodiscard]] bool shows_notes() const { return scale == freq_scale::note || scale == freq_scale::chroma; }
    /// Semitones above C4, and the way back.
    [[nodiscard]] double note_of(double hertz) const { return 12 * std::log2(hertz / tuning) + 9; }
    [[nodiscard]] double hertz_of(double note) const { return tuning * std::exp2((note - 9) / 12); }
    /// 0 at `low` and 1 at `high`.
    [[nodiscard]] double position_of(double value) const;
    [[nodiscard]] double value_at(double position) const;
    /// Which of `length` pixels holds the value, counted from `low`; the nearest end for a value outside.
    [[nodiscard]] int pixel_of(double value, int length) const;

    friend bool operator==(const axis&, const axis&) = default;
};

}  // namespace kfft::render
