#pragma once

#include "audio/chain_parts.hpp"

#include <kfft/audio_layout.hpp>
#include <kfft/warnings.hpp>

namespace kfft::detail {

/// What some options make of audio as numbers: the inside of an audio_layout. Immutable.
struct numbers_plan {
    /// Throws kfft::error, before anything large is allocated.
    numbers_plan(const option_set& options, const audio_format& format);
    [[nodiscard]] static const numbers_plan& of(const audio_layout& layout) { return *layout.plan_; }
    /// Tells of options that work, but probably not as they were meant.
    void warn(const warning_list& warnings) const;

    chain_parts chain;
    tensor_fill fill;
    /// Of each of a channel's values; NaN for the energy and the cepstra.
    std::vector<double> frequencies;
    /// The options with each automatic value filled in.
    option_set resolved;
    double asked_max_freq;
};

}  // namespace kfft::detail
