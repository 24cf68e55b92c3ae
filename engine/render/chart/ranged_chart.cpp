#include "render/chart/ranged_chart.hpp"

namespace kfft::render {

bool ranged_chart::follow(std::optional<value_range> found) {
    const value_range range = found ? automatic_range(options_, *found) : fixed_range_;
    if (range == colours_.range())
        return false;
    colours_ = colours_.over(range);
    if (colour_bar)
        colour_bar = colours_;
    else
        y = {quantity::decibels, range.low, range.high};
    return true;
}

void ranged_chart::paint_column(std::span<float> values, std::span<const surface> panels, std::size_t column) const {
    const int rows = panels.front().area().height;
    for (std::size_t index = 0; index < panels.size(); ++index)
        colours_.colour(values.subspan(index * rows, rows), panels[index].row(rows - 1) + column,
                        -static_cast<std::ptrdiff_t>(panels[index].stride()));
}

picture_map ranged_chart::paint_columns(canvas picture,
                                        const std::function<std::span<float>(std::size_t)>& values_of) const {
    const legend around(*this);
    std::vector<surface> panels;
    for (std::size_t index = 0; index < around.panel_count(); ++index)
        panels.push_back(around.panel(picture, index));
    for (int column = 0; column < around.panel_width(); ++column)
        paint_column(values_of(column), panels, column);
    around.paint(picture);
    return around.map();
}

}  // namespace kfft::render
