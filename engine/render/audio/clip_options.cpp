// The choices that can be made once a sound's length is known.
#include <kfft/audio_painter.hpp>

#include "audio/sources/source.hpp"
#include "render/chart/views.hpp"

#include <kfft/error.hpp>
#include <kfft/option_info.hpp>

#include <algorithm>
#include <bit>
#include <cmath>

namespace kfft {
namespace {

double panel_rows(const option_set& options, const audio_format& format, std::size_t height) {
    const double panels = options[opt::channel_mode] == channel_mode::separate ? std::max(format.channels, 1U) : 1;
    return std::max(double(height) / panels, 128.0);
}

double zoom_of_iq(const option_set& options, const audio_format& format) {
    const detail::band_part shown = detail::source_request(options).bands.resolved(format.rate);
    return format.rate / std::max(shown.max_freq - shown.min_freq, format.rate / 1000);
}

/// How many rows the picture would have if all frequencies up to half the rate were spread as those on show.
double rows_for_all_frequencies(const option_set& options, const audio_format& format, std::size_t height) {
    if (options[opt::iq])
        return std::max(double(height), 128.0) * zoom_of_iq(options, format);
    const double top = format.rate / 2.0;
    const double high = options[opt::max_freq] > 0 ? std::min(options[opt::max_freq], top) : top;
    const double zoom = top / std::max(high - options[opt::min_freq], top / 1000);
    const auto scale = options[opt::freq_scale];
    // Other scales spread the low frequencies.
    const double spread = scale == freq_scale::linear ? 1 : scale == freq_scale::mel ? 2 : 8;
    return panel_rows(options, format, height) * zoom * spread;
}

double power_of_two(double samples) {
    return double(std::bit_floor(std::size_t(std::clamp(samples, 64.0, 262144.0))));
}

/// A window of n samples blurs a click over 0.37 n / column pixels, and a tone over 2.9 rows / n. Those are equal at
/// this length.
double balanced_window(double column, double rows) {
    return std::sqrt(7.8 * column * rows);
}

/// For a view with this many seconds across it.
void suit_window(option_set& options, const audio_format& format, const picture_spec& pictures, double seconds) {
    const detail::source_request request(
        options, {.prefers_one_window = options[opt::reassign] || options[opt::unit] == unit::phase});
    const detail::band_part& bands = request.bands;
    if (options.has_preset() || bands.is_always_banded())
        return;
    // Said outright, since transform=auto would take the window that is chosen here for the user's.
    const bool is_multi = request.transform == transform_kind::multi;
    if (is_multi)
        options.set(opt::transform, transform_kind::multi);

    const double column = seconds * format.rate / double(std::max<std::size_t>(pictures.width(), 1));
    const double rows = rows_for_all_frequencies(options, format, pictures.height());
    // A bin for each row is as sharp as the picture can show.
    const double finest = power_of_two(2 * rows);
    if (!options.is_set(opt::fft_size)) {
        if (options[opt::window_size] == 0)
            options.set(opt::window_size, std::min(power_of_two(balanced_window(column, rows)), finest));
        // Zeros supply the bins, except where they would keep multi from lengthening its windows.
        options.set(opt::fft_size, std::max<double>(options[opt::window_size], is_multi ? 2 : finest));
    }
    if (is_multi && bands.scale.kind == freq_scale::log && bands.count == 0) {
        // A band for each row would otherwise take a second's window, and smear a short sound over much of the picture.
        const detail::band_part shown = bands.resolved(format.rate);
        const double lowest_row =
            shown.min_freq * std::log(shown.max_freq / shown.min_freq) / panel_rows(options, format, pictures.height());
        const double balanced = balanced_window(column, format.rate / 2.0 / lowest_row) / format.rate;
        options.suggest(opt::max_window,
                        std::clamp(balanced, option_info(opt::max_window).lowest(), option_set()[opt::max_window]));
    }
    // Two windows for each column, and never so few that a click could fall between them.
    const auto window = double(options[options[opt::window_size] != 0 ? opt::window_size : opt::fft_size]);
    if (!options.is_set(opt::overlap))
        options.suggest(opt::hop_size, std::max(1.0, std::floor(std::min(column, window) / 2)));
}

/// A radio's channel is a small part of its spectrum, and gets a bin for every few columns, as far as the clip allows.
void suit_curve_of_iq(option_set& options, const audio_format& format, const picture_spec& pictures, double seconds) {
    const double size =
        power_of_two(std::min(zoom_of_iq(options, format) * double(pictures.width()) / 2, seconds * format.rate / 4));
    if (!detail::framing_part::is_sized_by(options) && size > double(options[opt::fft_size]))
        options.set(opt::fft_size, size);
}

}  // namespace

option_set options_for_clip(option_set options, const audio_format& format, const picture_spec& pictures,
                            double seconds) {
    if (!(seconds >= 0 && std::isfinite(seconds)))
        throw settings_error("the length of a clip must be a finite number of seconds, and not negative");
    const option_info span(opt::span);
    const bool is_still = render::picture_facts::of(pictures).rate_numerator == 0;
    const double longest = is_still ? span.highest() : option_set()[opt::span];
    options.suggest(opt::span, std::clamp(seconds, span.lowest(), longest));
    options.suggest(opt::auto_range, true);
    if (options[opt::figures] == figure_set::transfer)
        options.suggest(opt::view, view_kind::transfer);
    if (is_still) {
        if (options[opt::figures] == figure_set::tone)
            options.suggest(opt::view, view_kind::average);
        if (options[opt::view] == view_kind::transfer)
            options.suggest(opt::smoothing, option_info(opt::smoothing).highest());
        // A preset may have a view of its own.
        if (options[opt::view] == view_kind::spectrogram)
            options.suggest(opt::view, view_kind::overview);
        for (const auto key : {opt::peak_hold, opt::fall_time})
            options.suggest(key, option_info(key).highest());
    }
    if (const render::view_row& view = render::row_of(options[opt::view]); view.has_time_axis)
        suit_window(options, {detail::analysed_rate(options, format), format.channels}, pictures,
                    view.keeps_everything ? seconds : options[opt::span]);
    else if (options[opt::iq] && view.bands_for == nullptr)
        suit_curve_of_iq(options, {detail::analysed_rate(options, format), format.channels}, pictures, seconds);
    return options;
}

}  // namespace kfft
