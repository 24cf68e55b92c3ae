#include "render/chart/chart_map.hpp"

#include <utility>

namespace kfft {

using render::quantity;

picture_map::picture_map(std::shared_ptr<const render::chart_map> chart, double time_offset)
    : chart_(std::move(chart)), time_offset_(time_offset) {}

std::optional<picture_point> picture_map::locate(double x, double y) const {
    for (std::size_t index = 0; chart_ && index < chart_->panels.size(); ++index) {
        const render::rect& panel = chart_->panels[index];
        if (!(x >= panel.x && x < panel.right() && y >= panel.y && y < panel.bottom()))
            continue;
        const double across = chart_->x.value_at((x - panel.x) / panel.width);
        const double height = (panel.bottom() - y) / panel.height;
        if (index > 0 && chart_->lower_y)
            return picture_point{.panel = index, .frequency = across, .phase = chart_->lower_y->value_at(height)};
        const double up = chart_->y.value_at(height);
        if (chart_->x.measures == quantity::seconds)
            return picture_point{
                .panel = index, .time = time_offset_ + across, .age = chart_->x.high - across, .frequency = up};
        if (chart_->y.measures == quantity::decibels)
            return picture_point{.panel = index, .frequency = across, .level = up};
        return picture_point{.panel = index, .horizontal = across, .vertical = up};
    }
    return std::nullopt;
}

std::optional<double> picture_map::min_db() const {
    return chart_ && chart_->levels ? std::optional(chart_->levels->low) : std::nullopt;
}

std::optional<double> picture_map::max_db() const {
    return chart_ && chart_->levels ? std::optional(chart_->levels->high) : std::nullopt;
}

}  // namespace kfft
