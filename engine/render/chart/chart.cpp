#include "render/chart/chart.hpp"

#include <utility>

namespace kfft::render {

chart outline_of(const picture_settings& picture, const picture_format& format, std::vector<std::string> facts) {
    if (!picture.caption_prefix.empty())
        facts.insert(facts.begin(), picture.caption_prefix);
    if (!picture.caption)
        facts.clear();
    return {.format = format,
            .with_legend = picture.legend,
            .title = picture.title,
            .caption = std::move(facts),
            .theme = picture.theme,
            .is_transparent = picture.transparent,
            .has_moving_levels = picture.auto_range};
}

}  // namespace kfft::render
