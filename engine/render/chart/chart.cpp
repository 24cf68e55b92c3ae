#include "render/chart/chart.hpp"

#include "render/chart/ticks.hpp"

#include <utility>

namespace kfft::render {

std::vector<std::string> caption_of(const option_set& options, std::vector<std::string> facts) {
    if (const std::string prefix = options[opt::caption_prefix]; !prefix.empty())
        facts.insert(facts.begin(), prefix);
    if (!options[opt::caption])
        facts.clear();
    return facts;
}

chart outline_of(const option_set& options, const picture_format& format, std::vector<std::string> facts) {
    return {.format = format,
            .with_legend = options[opt::legend],
            .title = options[opt::title],
            .caption = caption_of(options, std::move(facts)),
            .theme = options[opt::theme],
            .is_transparent = is_transparent(options, format),
            .has_moving_levels = options[opt::auto_range]};
}

std::string window_text(const detail::window_part& window) {
    const detail::window_row& row = detail::row_of(window.shape);
    return row.title + (row.takes_beta ? " (β " + number_text(window.kaiser_beta, 2) + ")" : "");
}

std::string smoothing_text(double seconds) {
    return "smoothed over " + number_text(seconds, 4) + " s";
}

}  // namespace kfft::render
