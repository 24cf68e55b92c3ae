#include "audio/meter/meter_parts.hpp"

#include "audio/meter/padded_sound.hpp"
#include "audio/samples/linear_prediction.hpp"
#include "audio/samples/sample_intake.hpp"
#include "audio/steps/band_map.hpp"
#include "audio/stft/framer.hpp"
#include "options/limits.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace kfft::detail {
namespace {

double interval_of(const option_set& options, double rate) {
    return std::max(1.0, options[opt::interval] * rate / 1e9);
}

/// A meter's frames are centred in its intervals, whatever a preset says of the framing.
source_parts source_for(option_set options, const audio_format& format, meter_timing timing, bool has_bands) {
    const double interval = interval_of(options, analysed_rate(options, format));
    if (options[opt::hop_size] == 0)
        options.set(opt::hop_size, std::min(double(framing_part::of(options).hop_size), std::floor(interval)));
    options.set(opt::padding, padding::zeros).set(opt::framing, frame_rule::standard).set(opt::drop_last_frame, false);
    source_request request(options, {.ends_together = timing == meter_timing::prompt, .skips_nothing = true});
    request.takes_every_bin = !has_bands;
    return {options, format, request};
}

/// At a high rate the default window is shorter than a cycle of the bass, so the figures take one that lasts as long
/// as it does at 48 kHz. Only amplitudes are the same at any size.
option_set for_figures(option_set options, double rate) {
    if (framing_part::is_sized_by(options) || options[opt::normalization] != normalization::amplitude ||
        options[opt::iq])
        return options;
    const double longest = std::min(rate / 20.0, interval_of(options, rate) / 2);
    auto size = options[opt::fft_size];
    while (static_cast<double>(2 * size) <= longest)
        size *= 2;
    return options.set(opt::fft_size, size);
}

source_parts reading_padded_sound(source_parts parts) {
    parts.input = padded_sound::as_read(parts.input);
    // The padding is in the samples already. Windows of several lengths have no such framing, and run idle instead.
    if (parts.transform == transform_kind::stft)
        parts.framing.edges = padding::none;
    return parts;
}

}  // namespace

averaged_parts::averaged_parts(const option_set& options, source_parts chosen, meter_timing wanted)
    : source(std::move(chosen)), timing(layout_of(source).timing),
      chain(options, reading_padded_sound(source), {unit::power}), smoothing(std::exchange(chain.smoothing, 0)),
      is_prompt(wanted == meter_timing::prompt) {
    if (source.transform == transform_kind::stft) {
        first_sample = -static_cast<std::int64_t>(framing(source.framing).lead);
    } else if (!lags()) {
        idle_frames = (timing.lookahead + 1) / timing.hop_size + 1;
        first_sample = -static_cast<std::int64_t>(idle_frames * timing.hop_size);
    }
}

meter_parts::meter_parts(const option_set& options, const audio_format& format, meter_timing chosen_timing)
    : timing(chosen_timing), banded(source_for(options, format, timing, true)),
      bins(options, source_for(for_figures(options, banded.rate()), format, timing, false), timing),
      min_freq(options[opt::min_freq]), max_freq(options[opt::max_freq]), scale(scale_part::of(options)),
      interval(interval_of(options, banded.rate())) {
    if (scale.has_phases())
        throw settings_error("a meter averages power, so unit must be db, magnitude or power");
    if (banded.input.is_iq) {
        min_freq = banded.bands.min_freq;
        max_freq = banded.bands.max_freq;
    } else if (max_freq == 0 || max_freq > banded.rate() / 2.0) {
        max_freq = banded.rate() / 2.0;
    }
    const bool has_those_bins = banded.framing == bins.source.framing;
    source_parts own_bands = banded;
    // Lagging windows are read on past the stream's end, and the bins are not.
    own_bands.omits_shortest = has_those_bins && banded.transform == transform_kind::multi && banded.common_end == 0;
    if (!banded.is_plain() || !has_those_bins)
        bands.emplace(options, own_bands, timing);
    frequencies = bands ? bands->chain.layout.frequencies : centres_of(banded);

    if (options[opt::figures] == figure_set::tone)
        tone = tone_part::of(options, format);
    else if (options[opt::figures] == figure_set::transfer)
        transfer.emplace(options, format, banded, averaging{options[opt::smoothing], interval / banded.rate()});

    double memory = conversion_memory(banded.input) + (tone ? tone->memory() : 0) + (transfer ? transfer->memory() : 0);
    for (const averaged_parts* each : {&bins, bands ? &*bands : nullptr}) {
        if (each == nullptr)
            continue;
        // Beside a frame there are its sums in double, a channel's power, and the levels here and in a message.
        memory += each->chain.memory(6 + (each->smoothing > 0 ? 2 : 0) + (each->lags() ? 6 : 0));
        padding.reach = std::max(padding.reach, each->reach());
        if (each->lags())
            continue;
        padding.before = std::max(padding.before, static_cast<std::size_t>(-each->first_sample));
        padding.after = std::max(padding.after, each->timing.lookahead + each->timing.hop_size);
    }
    // A prompt meter predicts from no more than its first window waits for.
    padding.history = std::min(prediction_history, timing == meter_timing::prompt ? bins.timing.lookahead : SIZE_MAX);
    if (transfer) {
        // Its three curves wait for their readings, which are as far behind as the windows reach.
        const double apart = std::max(interval, double(banded.framing.hop_size));
        memory += (double(padding.reach + padded_sound::longest_push) / apart + 2) *
                  double(3 * frequencies.size() * sizeof(float));
    }
    require_memory(memory + padded_sound::memory(banded.input, padding), banded.size_text());
}

}  // namespace kfft::detail
