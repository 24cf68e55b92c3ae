#pragma once

#include <kfft/settings.hpp>

namespace kfft::detail {

/// Maps Hz to the coordinate in which a scale's bands are equally wide: Hz, octaves, mels, or semitones from A4.
struct frequency_scale {
    freq_scale kind = freq_scale::linear;
    mel_style style = mel_style::slaney;

    [[nodiscard]] double position_of(double hz) const;
    [[nodiscard]] double hz_at(double position) const;
};

}  // namespace kfft::detail
