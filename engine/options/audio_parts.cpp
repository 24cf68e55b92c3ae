#include "options/audio_parts.hpp"

#include "fft/errors.hpp"
#include "options/limits.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace kfft::detail {

input_part input_part::of(const option_set& options, const audio_format& format, bool with_phases) {
    if (format.rate < 1 || format.rate > 2 * limits::frequency)
        refuse_range("the sample rate", format.rate, 1, 2 * limits::frequency);
    if (format.channels < 1 || format.channels > limits::channels)
        refuse_range("the channel count", format.channels, 1, limits::channels);
    if (const auto rate = option<unsigned>(options, "input-rate"); rate != 0 && rate != format.rate)
        throw settings_error("the audio has " + std::to_string(format.rate) + " samples a second, but " +
                             named("input-rate", rate) + " asks otherwise; resample it or set input-rate=0");
    auto channels = option<channel_mode>(options, "channel-mode");
    if (format.channels == 1 || (with_phases && channels == channel_mode::average))
        channels = channel_mode::separate;
    const auto chosen = option<unsigned>(options, "input-channel");
    if (chosen > format.channels)
        throw settings_error(named("input-channel", chosen) + " is more than the audio's " +
                             named("count of channels", format.channels) + "; lower it, or set it to 0 for all");
    const bool picks_one = chosen != 0 && format.channels > 1;
    const auto emphasis = option<double>(options, "pre-emphasis");
    return {.format = format,
            .channels = picks_one ? channel_mode::downmix : channels,
            .gain = option<double>(options, "input-gain"),
            .removes_mean = option<detrend>(options, "detrend") == detrend::mean,
            .pre_emphasis = emphasis,
            .emphasises_stream = emphasis != 0 && options.text("pre-emphasis-span") == "stream",
            .only_channel = picks_one ? std::optional(chosen - 1) : std::nullopt};
}

framing_part framing_part::of(const option_set& options) {
    // The released enumeration has no name for this padding.
    const bool repeats_edge = options.text("padding") == "symmetric";
    framing_part part{.fft_size = option<std::size_t>(options, "fft-size"),
                      .window_size = option<std::size_t>(options, "window-size"),
                      .hop_size = option<std::size_t>(options, "hop-size"),
                      .edges = repeats_edge ? padding::reflect : option<padding>(options, "padding"),
                      .drops_last = option<bool>(options, "drop-last-frame"),
                      .repeats_edge = repeats_edge};
    if (part.window_size > part.fft_size)
        throw settings_error(named("window-size", part.window_size) + " is larger than " +
                             named("fft-size", part.fft_size) + "; raise fft-size or set window-size=0");
    if (part.window_size == 0)
        part.window_size = part.fft_size;
    if (part.hop_size == 0)
        part.hop_size = std::max<std::size_t>(1, part.window_size / 4);

    const auto rule = option<frame_rule>(options, "framing");
    if (part.edges != padding::none)
        part.rule = rule == frame_rule::librosa ? frame_rule::standard : rule;
    else if ((rule == frame_rule::librosa || rule == frame_rule::hifigan) && part.window_size < part.fft_size)
        part.rule = frame_rule::librosa;
    return part;
}

band_part band_part::asked_by(const option_set& options) {
    return {.scale = {option<freq_scale>(options, "freq-scale"), option<mel_style>(options, "mel-style")},
            .count = option<std::size_t>(options, "bands"),
            .min_freq = option<double>(options, "min-freq"),
            .max_freq = option<double>(options, "max-freq"),
            .norm = option<mel_norm>(options, "mel-norm")};
}

band_part band_part::resolved(unsigned rate) const {
    band_part part = *this;
    if (scale.kind != freq_scale::mel) {
        part.scale.style = mel_style::slaney;
        part.norm = mel_norm::none;
    }
    const bool is_note = scale.kind == freq_scale::note;
    if (min_freq == 0)
        part.min_freq = is_note ? 27.5 : scale.kind == freq_scale::log ? 20 : 0;
    if (max_freq == 0)
        part.max_freq = is_note ? 4186.01 : limits::frequency;
    part.max_freq = std::min(part.max_freq, rate / 2.0);

    const bool has_bands = count != 0 || scale.kind != freq_scale::linear;
    const bool needs_width = has_bands && !is_note;
    if (part.min_freq > part.max_freq || (needs_width && part.max_freq - part.min_freq < 1e-3))
        throw settings_error(named("min-freq", part.min_freq) + " is not below " + named("max-freq", part.max_freq) +
                             ", which is at most half the sample rate; lower min-freq");

    if (is_note) {
        const auto note_at = [&](double hz) { return std::round(scale.position_of(hz)); };
        part.count = static_cast<std::size_t>(note_at(part.max_freq) - note_at(part.min_freq)) + 1;
    } else if (has_bands && count == 0) {
        part.count = 128;
    }
    return part;
}

frequency_extent band_part::extent() const {
    const double low = scale.position_of(min_freq);
    const double high = scale.position_of(max_freq);
    if (scale.kind == freq_scale::note)
        return {scale, scale.hz_at(std::round(low) - 0.5), scale.hz_at(std::round(high) + 0.5)};
    if (scale.kind != freq_scale::mel)
        return {scale, min_freq, max_freq};
    // The triangles overlap, so each counts up to where it meets its neighbour.
    const double half_pitch = (high - low) / static_cast<double>(count + 1) / 2;
    return {scale, scale.hz_at(low + half_pitch), scale.hz_at(high - half_pitch)};
}

scale_part scale_part::of(const option_set& options, bool takes_magnitudes) {
    const auto kind = option<log_kind>(options, "log-kind");
    const double decibels = takes_magnitudes ? 20 : 10;
    const double per_decade = kind == log_kind::db ? decibels : kind == log_kind::ln ? std::numbers::ln10 : 1;
    const scale_part part{.unit = option<kfft::unit>(options, "unit"),
                          .per_decade = option<double>(options, "log-scale") * per_decade,
                          .floor = option<double>(options, "log-floor"),
                          .offset = option<double>(options, "log-offset"),
                          .adds_floor = options.text("log-guard") == "add",
                          .takes_magnitudes = takes_magnitudes};
    if (part.unit == unit::db)
        return part;
    return {.unit = part.unit, .takes_magnitudes = takes_magnitudes && !part.has_phases()};
}

}  // namespace kfft::detail
