#include "render/audio/audio_plan.hpp"

#include "common/frequency_scale.hpp"
#include "common/windows.hpp"
#include "fft/errors.hpp"
#include "options/resolve.hpp"
#include "render/chart/views.hpp"

#include <cmath>

namespace kfft::render {
namespace {

/// The frequencies that the settings show, to the edges of their bands if they have any.
axis extent_of(analysis_settings settings, const audio_format& input) {
    const bool banded = settings.bands != 0;
    // With a band, resolving insists on a range of some width.
    settings.bands = std::max<std::size_t>(settings.bands, 1);
    settings.unit = unit::power;
    settings = detail::resolve(settings, input);

    axis extent{quantity::hertz, settings.min_freq, settings.max_freq, settings.freq_scale, settings.mel_style};
    const detail::frequency_scale bend{extent.scale, extent.style};
    const double low = bend.position_of(extent.low);
    const double high = bend.position_of(extent.high);
    if (extent.scale == freq_scale::note) {
        extent.low = bend.hz_at(std::round(low) - 0.5);
        extent.high = bend.hz_at(std::round(high) + 0.5);
    } else if (extent.scale == freq_scale::mel && banded) {
        // The triangles overlap, so each is shown up to where it meets its neighbour.
        const double half_pitch = (high - low) / static_cast<double>(settings.bands + 1) / 2;
        extent.low = bend.hz_at(low + half_pitch);
        extent.high = bend.hz_at(high - half_pitch);
    }
    return extent;
}

/// About what a full-scale sine reads, in whole tens of decibels.
double full_scale_level(const analysis_settings& resolved, unsigned rate) {
    // A window's sums grow in proportion to its length, so a short one stands in for one that is slow to compute.
    const std::size_t length = std::min<std::size_t>(resolved.window_size, 256);
    detail::window_function window(resolved.window, length, resolved.kaiser_beta);
    const double times_longer = static_cast<double>(resolved.window_size) / static_cast<double>(length);
    window.sum *= times_longer;
    window.sum_of_squares *= times_longer;
    const double peak = detail::audio_gain(window, resolved, rate).overall * window.sum / 2;
    return peak > 0 ? 10 * std::round(2 * std::log10(peak)) : 0;
}

}  // namespace

audio_plan::audio_plan(const audio_painter::setup& wanted, unsigned highest_rate)
    : analysis(wanted.analysis), input(wanted.input), reassign(wanted.picture.reassign) {
    const view_row& view = row_of(wanted.picture.view);
    const bool phase = analysis.unit == unit::phase;
    if (!view.has_time_axis && (phase || reassign))
        throw detail::settings_error(std::string(phase ? "unit=phase" : "reassign") + " has no meaning for view=" +
                                     view.name + "; set view=spectrogram or view=overview");
    if (phase && reassign)
        throw detail::settings_error("unit=phase cannot be reassigned; set reassign=false or unit=db");

    analysis.frames_per_buffer = 1;
    if (!wanted.picture.freq_scale_chosen && analysis.freq_scale == freq_scale::linear)
        analysis.freq_scale = view.scale;
    analysis.unit = phase ? unit::complex : unit::power;
    if (phase) {
        analysis.bands = 0;
        least_power = std::pow(10.0, wanted.picture.min_db / 10);
    }
    if (analysis.bands == 0 && view.bands_for != nullptr)
        analysis.bands = view.bands_for(wanted.output.width);

    frequency = extent_of(analysis, {highest_rate, input.channels, input.sample});
    if (analysis.bands != 0) {
        source_extent = extent_of(analysis, input);
    } else {
        if (reassign)
            source_extent = frequency;
        analysis.freq_scale = freq_scale::linear;
        analysis.min_freq = analysis.max_freq = 0;
    }
    analysis = detail::resolve(analysis, input);
    spectra = (reassign ? reassigned_shape : plain_shape)(analysis, input, source_extent);
    const double shift = full_scale_level(analysis, input.rate);
    levels = {view.levels.low + shift, view.levels.high + shift};
}

}  // namespace kfft::render
