#pragma once

#include "render/chart/auto_range.hpp"
#include "render/chart/legend.hpp"

#include <functional>

namespace kfft::render {

/// A chart with the colours of its data, whose range auto-range may move.
class ranged_chart : public chart {
public:
    /// The range shows on the chart's colour bar, or if it has none, on its y axis.
    ranged_chart(const chart& shown, const option_set& options, const colour_scale& colours)
        : chart(shown), options_(options), colours_(colours), fixed_range_(colours.range()) {}

    [[nodiscard]] const colour_scale& colours() const { return colours_; }
    [[nodiscard]] bool has_auto_range() const { return has_moving_levels && !colours_.shows_phase(); }
    /// Takes the range that auto-range has found, if any, and returns whether the chart has changed.
    bool follow(std::optional<value_range> found);

    /// Paints values that run up each panel in turn, and spoils them.
    void paint_column(std::span<float> values, std::span<const surface> panels, std::size_t column) const;
    /// Paints the whole picture from the values of each column.
    picture_map paint_columns(canvas, const std::function<std::span<float>(std::size_t column)>& values_of) const;

private:
    option_set options_;
    colour_scale colours_;
    value_range fixed_range_;
};

}  // namespace kfft::render
