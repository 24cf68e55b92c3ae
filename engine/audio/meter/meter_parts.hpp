// What a meter's options resolve into.
#pragma once

#include "audio/chain.hpp"
#include "audio/meter/tone_spectrum.hpp"
#include "audio/meter/transfer_analysis.hpp"

#include <kfft/audio_meter.hpp>

namespace kfft::detail {

/// One analysis whose frames a meter averages.
struct averaged_parts {
    averaged_parts(const option_set& options, source_parts chosen, meter_timing wanted);

    /// As it was asked for, with frame k centred on timing.centre_of(k).
    source_parts source;
    frame_timing timing;
    /// What runs. It reads a padded_sound from `first_sample` on, and its first `idle_frames` lie before the stream.
    chain_parts chain;
    std::int64_t first_sample = 0;
    std::size_t idle_frames = 0;
    /// Seconds.
    double smoothing;
    /// Whether a frame counts wholly in the interval that holds its centre, which saves waiting for the next frame.
    bool is_prompt;

    /// Whether long windows end with the short ones. They then read silence beyond the stream's ends.
    [[nodiscard]] bool lags() const { return source.common_end != 0; }
    /// Frames that are computed together share the work of lowering the rate.
    [[nodiscard]] std::size_t batch_frames() const { return std::max<std::size_t>(1, 4096 / chain.frame_size()); }
    /// How far to either side of a frame's centre the stream is looked at, in samples.
    [[nodiscard]] std::size_t reach() const { return timing.lookahead * 9 / 8 + 2 * timing.hop_size + 2; }
};

/// In samples.
struct padding_sizes {
    std::size_t before = 0;
    std::size_t after = 0;
    /// How much of the sound each end is predicted from.
    std::size_t history = 0;
    /// The greatest averaged_parts::reach() of those who read it.
    std::size_t reach = 0;
};

struct meter_parts {
    /// Throws kfft::error for options that cannot work.
    meter_parts(const option_set& options, const audio_format& format, meter_timing chosen_timing);

    meter_timing timing;
    /// What the levels are of.
    source_parts banded;
    /// Every bin, for the figures. Where it can, a meter averages only those, and forms its bands for each reading.
    averaged_parts bins;
    std::optional<averaged_parts> bands;
    /// Only the limits that were set, which are otherwise the ends of the spectrum.
    double min_freq;
    double max_freq;
    scale_part scale;
    /// In samples, at least 1, and not always whole.
    double interval;
    std::vector<double> frequencies;
    padding_sizes padding;
    /// What `figures` asks for, which is one of these at most.
    std::optional<tone_part> tone;
    std::optional<transfer_part> transfer;
};

}  // namespace kfft::detail
