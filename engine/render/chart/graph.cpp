#include "render/chart/graph.hpp"

#include <algorithm>

namespace kfft::render {

graph::graph(const chart& shown, const layout& places, std::size_t index) : background_(shown.ink().ground) {
    const rect& panel = places.panels.front();
    const inks ink = shown.ink();
    plain_row_.assign(panel.width, background_);
    ruled_row_.assign(panel.width, ink.rule);
    is_ruled_.resize(panel.height);
    tops_.resize(panel.width);
    for (std::size_t x = 0; x < places.x_keys.size(); ++x)
        plain_row_[x] = places.x_keys[x].starts_octave ? ink.rule : places.x_keys[x].is_black ? ink.lane : background_;
    for (const tick& mark : places.x_ticks)
        if (!mark.label.empty() && places.x_keys.empty())
            plain_row_[shown.x.pixel_of(mark.value, panel.width)] = ink.rule;
    for (const tick& mark : places.y_ticks_of(shown, index))
        if (!mark.label.empty())
            is_ruled_[panel.height - 1 - shown.y_of(index).pixel_of(mark.value, panel.height)] = true;
}

void graph::paint_ground(const surface& panel, std::span<const float> heights, std::span<const std::uint32_t> shades) {
    const int height = panel.area().height;
    const std::size_t width = tops_.size();
    int highest = height;
    for (std::size_t x = 0; x < heights.size(); ++x) {
        tops_[x] = height - static_cast<int>(2 * heights[x] + 1) / 2;
        highest = std::min(highest, tops_[x]);
    }
    const int* tops = tops_.data();
    for (int y = 0; y < height; ++y) {
        const std::uint32_t* plain = ground(y);
        std::uint32_t* row = panel.row(y);
        if (y < highest) {
            std::copy_n(plain, width, row);
            continue;
        }
        const std::uint32_t shade = shades[y];
        for (std::size_t x = 0; x < width; ++x) {
            const std::uint32_t behind = plain[x];
            row[x] = y >= tops[x] ? shade : behind;
        }
    }
}

void graph::draw_curve(const surface& panel, std::span<const float> heights, std::uint32_t pixel, float thickness,
                       std::span<const float> opacities, float longest_step) const {
    const auto top = static_cast<float>(panel.area().height);
    const std::ptrdiff_t last = std::ssize(heights) - 1;
    // A steep line gets its thickness from the neighbouring columns.
    const auto reach = static_cast<std::ptrdiff_t>(thickness / 2);
    for (std::ptrdiff_t x = 0; x <= last; ++x) {
        if (std::isnan(heights[x]))
            continue;
        const auto height_at = [&](std::ptrdiff_t near) {
            const float height = heights[std::clamp<std::ptrdiff_t>(near, 0, last)];
            return std::abs(height - heights[x]) <= longest_step ? height : heights[x];
        };
        const float full = 255 * (opacities.empty() ? 1 : opacities[x]);
        const float left = (height_at(x - reach - 1) + height_at(x - reach)) / 2;
        const float right = (height_at(x + reach + 1) + height_at(x + reach)) / 2;
        float low = std::min(left, right);
        float high = std::max(left, right);
        for (std::ptrdiff_t near = x - reach; near <= x + reach; ++near) {
            low = std::min(low, height_at(near));
            high = std::max(high, height_at(near));
        }
        if (high <= 0 || low >= top + thickness)
            continue;
        low = std::max(0.0F, low - thickness / 2);
        high = std::min(top, high + thickness / 2);
        for (auto y = static_cast<int>(low); static_cast<float>(y) < high; ++y) {
            const float covered = std::min(high, static_cast<float>(y + 1)) - std::max(low, static_cast<float>(y));
            std::uint32_t& target = panel.row(panel.area().height - 1 - y)[x];
            target = mix(target, pixel, static_cast<unsigned>(full * covered));
        }
    }
}

}  // namespace kfft::render
