#pragma once

#include "render/chart/legend.hpp"

#include <span>

namespace kfft::render {

/// Paints panels that have levels up their side. Heights are pixels above a panel's bottom edge, one per column.
/// One thread at a time.
class graph {
public:
    /// With the grid of this panel.
    graph(const chart&, const layout&, std::size_t index = 0);

    /// Paints every pixel: the background with its grid, and below each height the colour of the row, from `shades`
    /// (top row first). With no heights it is all background.
    void paint_ground(const surface& panel, std::span<const float> heights, std::span<const std::uint32_t> shades);
    /// A row of the background with its grid, counted from the top.
    [[nodiscard]] const std::uint32_t* ground(int y) const { return (is_ruled_[y] ? ruled_row_ : plain_row_).data(); }
    /// An antialiased line through the heights, with an opacity from 0 to 1 for each if there are any. It breaks at
    /// NaN, and where it would have to take a longer step.
    void draw_curve(const surface& panel, std::span<const float> heights, std::uint32_t pixel, float thickness,
                    std::span<const float> opacities = {}, float longest_step = INFINITY) const;

    [[nodiscard]] std::uint32_t background() const { return background_; }

private:
    std::uint32_t background_;
    std::vector<std::uint32_t> plain_row_;
    std::vector<std::uint32_t> ruled_row_;
    std::vector<bool> is_ruled_;
    std::vector<int> tops_;
};

}  // namespace kfft::render
