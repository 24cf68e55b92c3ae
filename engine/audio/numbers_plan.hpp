#pragma once

#include "audio/spectra.hpp"

#include <kfft/audio_layout.hpp>

namespace kfft::detail {

/// What some options make of audio as numbers: the inside of an audio_layout. Immutable.
struct numbers_plan {
    /// Throws kfft::error, before anything large is allocated.
    numbers_plan(const option_set& options, const audio_format& format);
    [[nodiscard]] static const numbers_plan& of(const audio_layout& layout) { return *layout.plan_; }

    spectra_parts spectra;
    packet_part packet;
    /// The options with each automatic value filled in.
    option_set resolved;
};

}  // namespace kfft::detail
