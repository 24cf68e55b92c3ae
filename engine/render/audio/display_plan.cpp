#include "render/audio/display_plan.hpp"

#include "fft/errors.hpp"
#include "render/chart/caption.hpp"
#include "render/chart/ticks.hpp"
#include "render/chart/views.hpp"

#include <algorithm>
#include <cmath>

namespace kfft::render {
namespace {

using detail::band_part;
using detail::option;

axis axis_of(const detail::frequency_extent& extent) {
    return {quantity::hertz, extent.low, extent.high, extent.scale.kind, extent.scale.style};
}

bool asks_for_phase(const option_set& options) {
    return option<unit>(options, "unit") == unit::phase;
}

picture_settings checked_picture(const option_set& options) {
    picture_settings picture = picture_settings::of(options);
    const bool phase = asks_for_phase(options);
    if (!row_of(picture.view).has_time_axis && (phase || picture.reassign))
        throw detail::settings_error(std::string(phase ? "unit=phase" : "reassign") + " has no meaning for view=" +
                                     options.text("view") + "; set view=spectrogram or view=overview");
    if (phase && picture.reassign)
        throw detail::settings_error("unit=phase cannot be reassigned; set reassign=false or unit=db");
    return picture;
}

/// Not yet resolved. A count of 0 stands for bins, which are drawn along the scale.
band_part bands_shown(const option_set& options, const picture_settings& picture, std::size_t width) {
    const view_row& view = row_of(picture.view);
    band_part bands = band_part::asked_by(options);
    if (!picture.freq_scale_chosen)
        bands.scale.kind = view.scale;
    if (asks_for_phase(options))
        bands.count = 0;
    if (bands.count == 0 && view.bands_for != nullptr)
        bands.count = view.bands_for(width);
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
    detail::source_parts source(options, input, band_part::every_bin(input.rate), phase);
    if (shown.count != 0)
        source.bands = shown.resolved(input.rate);
    if (picture.reassign) {
        source.kind = detail::source_kind::reassigned;
        source.cells = extent_shown(shown, shown.count != 0 ? input.rate : highest_rate);
    }
    if (!phase)
        return {options, source, {unit::power}};
    // Every bin has a phase, however weak it is, and those of leakage and rounding would bury the ones that matter.
    return {options, source, {.unit = unit::phase, .gate = {{std::pow(10.0, picture.min_db / 10), phase_bias}}}};
}

std::string channels_text(const detail::input_part& input) {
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

std::vector<std::string> caption_for(const detail::spectra_parts& spectra, rate_range rates) {
    const detail::source_parts& source = spectra.source;
    const std::string from = rates.lowest < rates.highest ? frequency_text(rates.lowest) + " to " : "";
    std::vector facts{from + frequency_text(rates.highest), channels_text(source.input),
                      window_text(source.window) + " " + std::to_string(source.framing.window_size)};
    if (const std::size_t bands = source.bands.count; bands != 0)
        facts.push_back(std::to_string(bands) + (bands == 1 ? " band" : " bands"));
    if (source.kind == detail::source_kind::reassigned)
        facts.emplace_back("reassigned");
    if (spectra.smoothing > 0)
        facts.push_back(smoothing_text(spectra.smoothing));
    return facts;
}

}  // namespace

display_plan::display_plan(const option_set& options, const audio_format& input, std::size_t width, rate_range rates)
    : picture(checked_picture(options)),
      spectra(spectra_for(options, input, picture, bands_shown(options, picture, width), rates.highest)),
      caption(caption_for(spectra, rates)) {
    frequency = axis_of(extent_shown(bands_shown(options, picture, width), rates.highest));
    const auto mode = option<channel_mode>(options, "channel-mode");
    keeps_channels_apart = mode == channel_mode::separate || (mode == channel_mode::average && shows_phase());

    const double shift = 10 * std::round(spectra.source.full_scale_level() / 10);
    levels = {row_of(picture.view).levels.low + shift, row_of(picture.view).levels.high + shift};
    const normalization kind = spectra.source.normalization;
    level_unit = kind == normalization::amplitude ? "dBFS" : kind == normalization::density ? "dB/Hz" : "dB";
}

frequency_grid display_plan::grid() const {
    return {axis_of(spectra.layout.extent), spectra.layout.frequencies.size(), spectra.layout.is_stepped};
}

}  // namespace kfft::render
