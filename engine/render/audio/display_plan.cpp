#include "render/audio/display_plan.hpp"

#include "render/chart/chart.hpp"
#include "render/chart/ticks.hpp"

#include <kfft/error.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace kfft::render {
namespace {

using detail::band_part;
using detail::bin_grid;

axis axis_of(const detail::frequency_extent& extent) {
    return {quantity::hertz, extent.low, extent.high, extent.scale.kind, extent.scale.style, extent.scale.tuning};
}

bool asks_for_phase(const option_set& options) {
    return options[opt::unit] == unit::phase;
}

const view_row& checked_view(const option_set& options) {
    const view_row& view = row_of(options[opt::view]);
    const bool phase = asks_for_phase(options);
    if (!view.has_time_axis && (phase || options[opt::reassign]))
        throw settings_error(std::string(phase ? "unit=phase" : "reassign") + " has no meaning for view=" +
                             options.text(opt::view) + "; set view=spectrogram or view=overview");
    if (phase && options[opt::reassign])
        throw settings_error("unit=phase cannot be reassigned; set reassign=false or unit=db");
    return view;
}

detail::frequency_extent extent_shown(band_part bands, double rate) {
    const bool shows_bins = bands.count == 0;
    // With a band, resolving insists on a range of some width.
    bands.count = std::max<std::size_t>(bands.count, 1);
    bands = bands.resolved(rate);
    if (shows_bins && bands.scale.kind == freq_scale::mel)
        return {bands.scale, bands.min_freq, bands.max_freq};
    return bands.extent();
}

/// Fits the bands to the pixels that lie along the frequency axis.
void fit_bands(detail::source_request& request, const view_row& view, const option_set& options, std::size_t pixels,
               double rate) {
    band_part& bands = request.bands;
    const bool is_multi = request.transform == transform_kind::multi && bands.scale.kind != freq_scale::linear;
    if (request.takes_every_bin) {
        // A phase belongs to a bin, which is drawn along the nearest scale that has no bands of its own.
        if (bands.is_always_banded())
            bands.scale.kind = bands.is_folded() ? freq_scale::note : freq_scale::log;
        bands.count = bands.per_octave = 0;
    } else if (bands.count == 0 && view.bands_for != nullptr) {
        bands.count = view.bands_for(pixels);
    } else if (bands.count == 0 && (bands.is_always_banded() || is_multi)) {
        bands.count = pixels;
    }
    request.takes_every_bin = bands.count == 0;
    if (request.transform != transform_kind::cqt)
        return;
    // Windows twice as long put the neighbouring semitones on their first null. Else each note lights three classes.
    if (bands.is_folded() && bands.per_octave == 12)
        bands.stretch = 2;
    // With one band for each semitone, notes are blocks that touch. Bars are meant to be.
    if (!bands.is_folded() && options[opt::bands_per_octave] == 0 && view.bands_for == nullptr &&
        3 * bands.resolved(rate).count - 2 <= pixels)
        bands.per_octave = 36;
}

detail::source_request request_for(const option_set& options, const audio_format& input, const view_row& view,
                                   const picture_format& room, unsigned panels, double highest_rate) {
    const bool has_chosen_scale = options.is_set(opt::freq_scale) || options.has_preset();
    const freq_scale usual_scale = shows_tone(options) ? freq_scale::log : view.scale;
    detail::source_request request(
        options, {.has_phases = asks_for_phase(options),
                  .scale = has_chosen_scale ? std::nullopt : std::optional(usual_scale),
                  .prefers_multi = view.bands_for != nullptr,
                  .prefers_one_window = options[opt::reassign] || shows_tone(options),
                  .ends_together = !view.has_time_axis && !view.keeps_everything && !view.has_own_analysis,
                  .skips_nothing = true,
                  .has_smooth_ends = true});
    fit_bands(request, view, options, view.has_time_axis ? std::max<std::size_t>(1, room.height / panels) : room.width,
              highest_rate);
    if (options[opt::reassign])
        request.reassigned_into =
            extent_shown(request.bands, request.takes_every_bin ? highest_rate : detail::analysed_rate(options, input));
    return request;
}

detail::chain_parts chain_for(option_set options, const audio_format& input, const view_row& view,
                              const detail::source_request& request) {
    // Smoothing would only shift power out of a mean.
    if ((view.keeps_everything && !view.has_time_axis) || view.has_own_analysis)
        options.set(opt::smoothing, 0);
    if (shows_tone(options))
        options.set(opt::normalization, normalization::amplitude);
    // A ratio of two channels is the same whatever is done to both.
    if (view.kind == view_kind::transfer)
        options.set(opt::normalization, normalization::amplitude)
            .set(opt::input_gain, 1)
            .unset(opt::weighting)
            .unset(opt::tilt)
            .unset(opt::calibration);
    // Every bin has a phase, however weak it is, and those of leakage and rounding would bury the ones that matter.
    const detail::scale_part phases{.unit = unit::phase,
                                    .gate = {{std::pow(10.0, options[opt::min_db] / 10), phase_bias}}};
    return {options, {options, input, request}, request.use.has_phases ? phases : detail::scale_part{unit::power}};
}

std::string channels_text(const detail::channel_part& input) {
    const unsigned channels = input.format.channels;
    if (input.is_iq)
        return "IQ";
    if (channels == 1)
        return "mono";
    if (input.only_channel)
        return "channel " + std::to_string(*input.only_channel + 1) + " of " + std::to_string(channels);
    std::string count = channels == 2 ? "stereo" : std::to_string(channels) + " channels";
    if (input.channels == channel_mode::separate)
        return count;
    return count + (input.channels == channel_mode::average ? ", averaged" : ", downmixed");
}

std::string signed_text(double value) {
    return std::string(value > 0 ? "+" : "").append(number_text(value, 1));
}

std::string transform_text(const detail::chain_parts& chain) {
    const detail::source_parts& source = chain.source;
    if (source.transform == transform_kind::cqt)
        return "constant-Q, " + window_text(source.window);
    const std::size_t longest = chain.layout.longest_window;
    return window_text(source.window) + " " + std::to_string(source.framing.window_size) +
           (longest > source.framing.window_size ? " to " + std::to_string(longest) : "");
}

std::string bands_text(const band_part& bands) {
    if (bands.is_folded())
        return "pitch classes";
    if (bands.per_octave != 0)
        return bands.per_octave == 1
                   ? "octave bands"
                   : std::string("1/").append(std::to_string(bands.per_octave)).append("-octave bands");
    return std::to_string(bands.count) + (bands.count == 1 ? " band" : " bands");
}

std::string level_unit_of(const detail::source_parts& source, const std::string& signal_unit) {
    if (source.normalization == normalization::none)
        return "dB";
    const bool is_density = source.normalization == normalization::density;
    if (!signal_unit.empty()) {
        const bool has_number = signal_unit.front() >= '0' && signal_unit.front() <= '9';
        return (has_number ? "dB re " : "dB re 1 ") + signal_unit + (is_density ? "/√Hz" : "");
    }
    if (source.weighting.calibration != 0)
        return is_density ? "dB SPL/Hz" : "dB SPL";
    // With a gain, 0 dB is no longer full scale.
    return is_density ? "dB/Hz" : source.input.gain == 1 ? "dBFS" : "dB";
}

/// Music fills every constant-Q band to within 60 dB or so, and every pitch class to within 30. Over a wider range the
/// notes drown.
value_range usual_levels(const view_row& view, const detail::source_parts& source) {
    if (source.bands.is_folded())
        return view.has_time_axis ? value_range{-45, -10} : value_range{-60, 0};
    if (source.transform == transform_kind::cqt)
        return view.has_time_axis ? value_range{-70, -10} : value_range{-80, 0};
    return view.levels;
}

bool keeps_apart(const option_set& options) {
    const auto mode = options[opt::channel_mode];
    return !options[opt::iq] &&
           (mode == channel_mode::separate || (mode == channel_mode::average && asks_for_phase(options)));
}

std::vector<std::string> caption_for(const detail::chain_parts& chain, rate_range rates, double tuning) {
    const detail::source_parts& source = chain.source;
    const std::string from = rates.lowest < rates.highest ? frequency_text(rates.lowest) + " to " : "";
    std::vector facts{from + frequency_text(rates.highest), channels_text(source.input.stored), transform_text(chain)};
    if (const double centre = source.bands.centre.value_or(0); centre != 0)
        facts.insert(facts.begin() + 2, "centre " + frequency_text(centre));
    if (source.weighting.curve != weighting_curve::none)
        facts.emplace_back(source.weighting.curve == weighting_curve::a ? "A-weighted" : "C-weighted");
    if (source.weighting.tilt != 0)
        facts.push_back("tilted " + signed_text(source.weighting.tilt) + " dB/octave");
    if (source.input.gain != 1)
        facts.push_back("gain " + signed_text(20 * std::log10(source.input.gain)) + " dB");
    if (source.bands.count != 0)
        facts.push_back(bands_text(source.bands));
    if (tuning != detail::concert_pitch)
        facts.push_back("A4 at " + frequency_text(tuning));
    if (source.reassigned_into)
        facts.emplace_back("reassigned");
    if (chain.smoothing > 0)
        facts.push_back(smoothing_text(chain.smoothing));
    return facts;
}

}  // namespace

display_plan::display_plan(const option_set& options, const audio_format& input, const picture_format& room,
                           rate_range rates)
    : view(checked_view(options)), keeps_channels_apart(keeps_apart(options)),
      shown(request_for(options, input, view, room, keeps_channels_apart ? std::max(input.channels, 1U) : 1,
                        rates.highest)),
      chain(chain_for(options, input, view, shown)), frequency(axis_of(extent_shown(shown.bands, rates.highest))),
      caption(caption_for(chain, rates, frequency.tuning)),
      level_unit(level_unit_of(chain.source, options[opt::signal_unit])) {
    if (frequency.scale == freq_scale::octave)
        frequency.bands_per_octave = chain.source.bands.per_octave;
    // Of the two bins at half the rate, a spectrum with two sides has only the lower.
    if (const bin_grid bins{rates.highest, chain.source.framing.fft_size, shown.bands.centre};
        bins.centre && shown.takes_every_bin)
        frequency.high = std::max(std::min(frequency.high, bins.hz_at(double(bins.count()) - 0.5)),
                                  std::midpoint(frequency.low, frequency.high));
    // The second fact is of the channels, and the third of a window that a tone's own spectrum does not have.
    if (view.kind == view_kind::transfer)
        caption.erase(caption.begin() + 1);
    if (shows_tone(options))
        caption.erase(caption.begin() + 2);
    if (shows_tone(options) && chain.source.bands.is_folded())
        throw settings_error("figures=tone needs a frequency axis; set a freq-scale other than chroma");
    const double shift = 10 * std::round(chain.source.full_scale_level() / 10);
    const value_range usual = shows_tone(options) ? value_range{-180, 10} : usual_levels(view, chain.source);
    levels = {usual.low + shift, usual.high + shift};
}

frequency_grid display_plan::grid() const {
    return {axis_of(chain.layout.extent), chain.layout.frequencies.size(), chain.layout.is_stepped};
}

}  // namespace kfft::render
