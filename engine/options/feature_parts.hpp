// The parts that follow the levels in numbers for a model; see parts.hpp.
#pragma once

#include "options/audio_parts.hpp"

namespace kfft::detail {

/// The values that a channel of a frame has in place of its bands, or beside them.
struct cepstral_part {
    /// 0 keeps the bands.
    std::size_t cepstra = 0;
    double lifter = 0;
    energy_kind energy = energy_kind::none;
    double energy_floor = 0;
    cepstral_style style = cepstral_style::kaldi;

    /// Throws kfft::error for more cepstra than there are bands.
    [[nodiscard]] static cepstral_part of(const option_set& options, const scale_part& scale, std::size_t bands);
    [[nodiscard]] bool changes_frames() const { return cepstra != 0 || energy != energy_kind::none; }
    /// How many values these bands become.
    [[nodiscard]] std::size_t size_for(std::size_t bands) const {
        return cepstra != 0 ? cepstra : bands + (energy != energy_kind::none ? 1 : 0);
    }
    friend bool operator==(const cepstral_part&, const cepstral_part&) = default;
};

/// What spans the frames of one buffer of numbers.
struct packet_part {
    std::size_t frames = 1;
    /// How far under the highest value the others may lie, in the values' own unit; 0 is any depth.
    double clamp_depth = 0;
    band_norm norm = band_norm::none;
    /// Whether the clamp and the norm span all the buffers of a stream instead.
    bool spans_clip = false;

    [[nodiscard]] static packet_part of(const option_set& options, const scale_part& scale);
    [[nodiscard]] bool spans_frames() const { return clamp_depth != 0 || norm != band_norm::none; }
    friend bool operator==(const packet_part&, const packet_part&) = default;
};

}  // namespace kfft::detail
