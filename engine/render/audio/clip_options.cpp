// The choices that can be made once a sound's length is known.
#include <kfft/audio_painter.hpp>

#include "audio/source.hpp"
#include "fft/errors.hpp"
#include "render/chart/views.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace kfft {
namespace {

using detail::option;
using detail::suggest;

double panel_rows(const option_set& options, const audio_format& format, std::size_t height) {
    const double panels = options.text("channel-mode") == "separate" ? std::max(format.channels, 1U) : 1;
    return std::max(double(height) / panels, 128.0);
}

/// How many rows the picture would have if all frequencies up to half the rate were spread as those on show.
double rows_for_all_frequencies(const option_set& options, const audio_format& format, std::size_t height) {
    const double top = format.rate / 2.0;
    const double high = options.number("max-freq") > 0 ? std::min(options.number("max-freq"), top) : top;
    const double zoom = top / std::max(high - options.number("min-freq"), top / 1000);
    const auto scale = option<freq_scale>(options, "freq-scale");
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
    const auto bands = detail::band_part::asked_by(options);
    if (options.text("preset") != "none" || bands.is_always_banded())
        return;
    // Said outright, since transform=auto would take the window that is chosen here for the user's.
    const bool is_multi = detail::takes_multi(options, bands.scale.kind);
    if (is_multi)
        options.set("transform", "multi");

    const double column = seconds * format.rate / double(std::max<std::size_t>(pictures.width(), 1));
    const double rows = rows_for_all_frequencies(options, format, pictures.height());
    // A bin for each row is as sharp as the picture can show.
    const double finest = power_of_two(2 * rows);
    if (!options.is_set("fft-size")) {
        if (options.number("window-size") == 0)
            options.set("window-size", std::min(power_of_two(balanced_window(column, rows)), finest));
        // Zeros supply the bins, except where they would keep multi from lengthening its windows.
        options.set("fft-size", std::max(options.number("window-size"), is_multi ? 2 : finest));
    }
    if (is_multi && bands.scale.kind == freq_scale::log && bands.count == 0) {
        // A band for each row would otherwise take a second's window, and smear a short sound over much of the picture.
        const detail::band_part shown = bands.resolved(format.rate);
        const double lowest_row =
            shown.min_freq * std::log(shown.max_freq / shown.min_freq) / panel_rows(options, format, pictures.height());
        const double balanced = balanced_window(column, format.rate / 2.0 / lowest_row) / format.rate;
        suggest(options, "max-window",
                std::clamp(balanced, option_info("max-window").lowest(), option_set().number("max-window")));
    }
    // Two windows for each column, and never so few that a click could fall between them.
    const double window = options.number(options.number("window-size") != 0 ? "window-size" : "fft-size");
    suggest(options, "hop-size", std::max(1.0, std::floor(std::min(column, window) / 2)));
}

}  // namespace

option_set options_for_clip(option_set options, const audio_format& format, const picture_spec& pictures,
                            double seconds) {
    if (!(seconds >= 0 && std::isfinite(seconds)))
        throw detail::settings_error("the length of a clip must be a finite number of seconds, and not negative");
    const option_info span("span");
    const bool is_still = render::picture_facts::of(pictures).rate_numerator == 0;
    const double longest = is_still ? span.highest() : option_set().number("span");
    suggest(options, "span", std::clamp(seconds, span.lowest(), longest));
    suggest(options, "auto-range", true);
    if (is_still) {
        suggest(options, "view", "overview");
        for (const char* name : {"peak-hold", "fall-time"})
            suggest(options, name, option_info(name).highest());
    }
    if (const render::view_row& view = row_of(option<render::view_kind>(options, "view")); view.has_time_axis)
        suit_window(options, {detail::analysed_rate(options, format), format.channels}, pictures,
                    view.keeps_everything ? seconds : options.number("span"));
    return options;
}

}  // namespace kfft
