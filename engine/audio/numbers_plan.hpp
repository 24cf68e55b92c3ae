#pragma once

#include "audio/spectra.hpp"
#include "options/feature_parts.hpp"

#include <kfft/audio_layout.hpp>

namespace kfft::detail {

/// What some options make of audio as numbers: the inside of an audio_layout. Immutable.
struct numbers_plan {
    /// Throws kfft::error, before anything large is allocated.
    numbers_plan(const option_set& options, const audio_format& format);
    [[nodiscard]] static const numbers_plan& of(const audio_layout& layout) { return *layout.plan_; }
    /// The count of floats in a frame.
    [[nodiscard]] std::size_t frame_size() const {
        return cepstral.changes_frames() ? spectra.layout.channels * frequencies.size() : spectra.frame_size();
    }

    spectra_parts spectra;
    cepstral_part cepstral;
    packet_part packet;
    tensor_fill fill;
    /// Of each of a channel's values; NaN for the energy and the cepstra.
    std::vector<double> frequencies;
    /// The options with each automatic value filled in, and each convention that has no effect at its default.
    option_set resolved;
    /// Of options that work, but probably not as they were meant.
    std::optional<std::string> warning;
};

}  // namespace kfft::detail
