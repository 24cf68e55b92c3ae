#pragma once

#include "render/chart/axis.hpp"
#include "render/chart/palette.hpp"
#include "render/chart/surface.hpp"

#include <optional>
#include <vector>

namespace kfft::render {

/// What a picture_map holds.
struct chart_map {
    std::vector<rect> panels;
    axis x;
    axis y;
    std::optional<value_range> levels;
    std::optional<axis> lower_y{};
};

}  // namespace kfft::render
