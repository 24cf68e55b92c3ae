#include "render/audio/display_plan.hpp"

#include "render/chart/caption.hpp"
#include "render/chart/ticks.hpp"
#include "render/chart/views.hpp"

#include <kfft/error.hpp>

#include <algorithm>
#include <cmath>

namespace kfft::render {
namespace {

using detail::band_part;

axis axis_of(const detail::frequency_extent& extent) {
    return {quantity::hertz, extent.low, extent.high, extent.scale.kind, extent.scale.style, extent.scale.tuning};
}

bool asks_for_phase(const option_set& options) {
    return options[opt::unit] == unit::phase;
}

picture_settings checked_picture(const option_set& options) {
    picture_settings picture = picture_settings::of(options);
    const bool phase = asks_for_phase(options);
    if (!row_of(picture.view).has_time_axis && (phase || picture.reassign))
        throw settings_error(std::string(phase ? "unit=phase" : "reassign") + " has no meaning for view=" +
                             options.text(opt::view) + "; set view=spectrogram or view=overview");
    if (phase && picture.reassign)
        throw settings_error("unit=phase cannot be reassigned; set reassign=false or unit=db");
    return picture;
}

band_part bands_shown(const option_set& options, const picture_settings& picture, const picture_format& output,
                      unsigned panels, unsigned rate) {
    const view_row& view = row_of(picture.view);
    const std::size_t pixels = view.has_time_axis ? std::max<std::size_t>(1, output.height / panels) : output.width;
    band_part bands = band_part::asked_by(options);
    if (!picture.freq_scale_chosen && !bands.is_constant_q)
        bands.scale.kind = view.scale;
    if (asks_for_phase(options) && options[opt::transform] != transform_kind::cqt) {
        // A phase belongs to a bin, which is drawn along the nearest scale that has no bands of its own.
        if (bands.is_always_banded())
            bands.scale.kind = bands.scale.kind == freq_scale::octave ? freq_scale::log : freq_scale::note;
        bands.is_constant_q = false;
        bands.count = 0;
    } else if (bands.count == 0 && view.bands_for != nullptr) {
        bands.count = view.bands_for(output.width);
    } else if (bands.count == 0 && (bands.is_always_banded() || (bands.scale.kind != freq_scale::linear &&
                                                                 detail::takes_multi(options, bands.scale.kind)))) {
        bands.count = pixels;
    }
    // With one band for each semitone, notes are blocks that touch. Bars are meant to be.
    if (bands.is_constant_q && bands.scale.kind == freq_scale::note && bands.per_octave == 0 &&
        view.bands_for == nullptr && 3 * bands.resolved(rate).count - 2 <= pixels)
        bands.per_octave = 36;
    return bands;
}

detail::frequency_extent extent_shown(band_part bands, unsigned rate) {
    const bool shows_bins = bands.count == 0;
    // With a band, resolving insists on a range of some width.
    bands.count = std::max<std::size_t>(bands.count, 1);
    bands = bands.resolved(rate);
    if (shows_bins && bands.scale.kind == freq_scale::mel)
        return {bands.scale, bands.min_freq, bands.max_freq};
    return bands.extent();
}

detail::spectra_parts spectra_for(const option_set& options, const audio_format& input, const picture_settings& picture,
                                  const band_part& shown, unsigned highest_rate) {
    const bool phase = asks_for_phase(options);
    const view_row& view = row_of(picture.view);
    detail::source_parts source(options, input, shown.count != 0 ? std::optional(shown) : std::nullopt,
                                {.has_phases = phase,
                                 .prefers_multi = view.bands_for != nullptr,
                                 .ends_together = !view.has_time_axis && !view.keeps_everything,
                                 .skips_nothing = true,
                                 .has_smooth_ends = true});
    // Windows twice as long put the neighbouring semitones on their first null. Else each note lights three classes.
    if (source.bands.is_folded && source.bands.per_octave == 12)
        source.bands.stretch = 2;
    if (picture.reassign && (source.kind != detail::source_kind::stft || shown.scale.kind == freq_scale::chroma))
        throw settings_error("reassign needs one window size and a frequency axis; set transform=stft and a "
                             "scale other than chroma, or reassign=false");
    if (picture.reassign) {
        source.kind = detail::source_kind::reassigned;
        source.cells = extent_shown(shown, shown.count != 0 ? source.rate() : highest_rate);
    }
    if (!phase) {
        detail::spectra_parts parts(options, source, {unit::power});
        // Smoothing would only shift power out of a mean.
        if (view.keeps_everything && !view.has_time_axis)
            parts.smoothing = 0;
        return parts;
    }
    // Every bin has a phase, however weak it is, and those of leakage and rounding would bury the ones that matter.
    return {options, source, {.unit = unit::phase, .gate = {{std::pow(10.0, picture.min_db / 10), phase_bias}}}};
}

std::string channels_text(const detail::channel_part& input) {
    const unsigned channels = input.format.channels;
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

std::string transform_text(const detail::spectra_parts& spectra) {
    const detail::source_parts& source = spectra.source;
    if (source.kind == detail::source_kind::cqt)
        return "constant-Q, " + window_text(source.window);
    const std::size_t longest = spectra.layout.longest_window;
    return window_text(source.window) + " " + std::to_string(source.framing.window_size) +
           (longest > source.framing.window_size ? " to " + std::to_string(longest) : "");
}

std::string bands_text(const band_part& bands) {
    if (bands.scale.kind == freq_scale::chroma)
        return "pitch classes";
    if (bands.per_octave != 0)
        return bands.per_octave == 1
                   ? "octave bands"
                   : std::string("1/").append(std::to_string(bands.per_octave)).append("-octave bands");
    return std::to_string(bands.count) + (bands.count == 1 ? " band" : " bands");
}

std::string level_unit_of(const detail::source_parts& source) {
    if (source.normalization == normalization::none)
        return "dB";
    const bool is_density = source.normalization == normalization::density;
    if (source.weighting.calibration != 0)
        return is_density ? "dB SPL/Hz" : "dB SPL";
    // With a gain, 0 dB is no longer full scale.
    return is_density ? "dB/Hz" : source.input.gain == 1 ? "dBFS" : "dB";
}

/// Music fills every constant-Q band to within 60 dB or so, and every pitch class to within 30. Over a wider range the
/// notes drown.
value_range usual_levels(const view_row& view, const band_part& bands) {
    if (bands.scale.kind == freq_scale::chroma)
        return view.has_time_axis ? value_range{-45, -10} : value_range{-60, 0};
    if (bands.is_constant_q)
        return view.has_time_axis ? value_range{-70, -10} : value_range{-80, 0};
    return view.levels;
}

bool keeps_apart(const option_set& options) {
    const auto mode = options[opt::channel_mode];
    return mode == channel_mode::separate || (mode == channel_mode::average && asks_for_phase(options));
}

std::vector<std::string> caption_for(const detail::spectra_parts& spectra, rate_range rates, double tuning) {
    const detail::source_parts& source = spectra.source;
    const std::string from = rates.lowest < rates.highest ? frequency_text(rates.lowest) + " to " : "";
    std::vector facts{from + frequency_text(rates.highest), channels_text(source.input.stored),
                      transform_text(spectra)};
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
    if (source.kind == detail::source_kind::reassigned)
        facts.emplace_back("reassigned");
    if (spectra.smoothing > 0)
        facts.push_back(smoothing_text(spectra.smoothing));
    return facts;
}

}  // namespace

display_plan::display_plan(const option_set& options, const audio_format& input, const picture_format& room,
                           rate_range rates)
    : picture(checked_picture(options)), keeps_channels_apart(keeps_apart(options)),
      shown(
          bands_shown(options, picture, room, keeps_channels_apart ? std::max(input.channels, 1U) : 1, rates.highest)),
      spectra(spectra_for(options, input, picture, shown, rates.highest)),
      frequency(axis_of(extent_shown(shown, rates.highest))), caption(caption_for(spectra, rates, frequency.tuning)),
      level_unit(level_unit_of(spectra.source)) {
    if (frequency.scale == freq_scale::octave)
        frequency.bands_per_octave = spectra.source.bands.per_octave;
    const double shift = 10 * std::round(spectra.source.full_scale_level() / 10);
    const value_range usual = usual_levels(row_of(picture.view), spectra.source.bands);
    levels = {usual.low + shift, usual.high + shift};
}

frequency_grid display_plan::grid() const {
    return {axis_of(spectra.layout.extent), spectra.layout.frequencies.size(), spectra.layout.is_stepped};
}

}  // namespace kfft::render
