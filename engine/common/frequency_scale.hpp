#pragma once

#include <kfft/option_keys.hpp>

#include <cmath>

namespace kfft::detail {

/// The usual frequency of A4, in Hz.
inline constexpr double concert_pitch = 440;

/// Maps Hz to the coordinate in which a scale's bands are equally wide: Hz, octaves, mels, or semitones from A4.
struct KFFT_EXPORT frequency_scale {
    freq_scale kind = freq_scale::linear;
    mel_style style = mel_style::slaney;
    double tuning = concert_pitch;

    [[nodiscard]] double position_of(double hz) const;
    [[nodiscard]] double hz_at(double position) const;
    /// The scale is straight up to the knee, and from there on follows log(hz + corner). Both are in Hz.
    [[nodiscard]] double knee() const;
    [[nodiscard]] double corner() const;
    friend bool operator==(const frequency_scale&, const frequency_scale&) = default;
};

/// A stretch of a scale, with its ends in Hz.
struct frequency_extent {
    frequency_scale scale{};
    double low = 0;
    double high = 1;

    /// 0 gives `low`, and 1 gives `high`.
    [[nodiscard]] double hz_at(double share) const {
        return scale.hz_at(std::lerp(scale.position_of(low), scale.position_of(high), share));
    }
    friend bool operator==(const frequency_extent&, const frequency_extent&) = default;
};

}  // namespace kfft::detail
