#include "render/chart/surface.hpp"

#include <algorithm>

namespace kfft::render {

std::uint32_t mix(std::uint32_t under, std::uint32_t over, unsigned amount) {
    // Two bytes at a time, with weights that sum to 256.
    constexpr std::uint32_t pair = 0x00ff00ff;
    const std::uint32_t weight = amount + (amount >> 7);
    const auto blend = [&](unsigned shift) {
        return ((((under >> shift) & pair) * (256 - weight) + ((over >> shift) & pair) * weight) >> 8) & pair;
    };
    return blend(0) | blend(8) << 8;
}

surface surface::within(canvas picture, rect area) {
    return {{picture.pixels + area.y * picture.stride + area.x, picture.stride}, area};
}

rect surface::clip(rect box) const {
    const int left = std::max(box.x, area_.x);
    const int top = std::max(box.y, area_.y);
    return {left - area_.x, top - area_.y, std::min(box.right(), area_.right()) - left,
            std::min(box.bottom(), area_.bottom()) - top};
}

void surface::fill(rect box, std::uint32_t pixel, unsigned opacity) const {
    const rect part = clip(box);
    for (int y = part.y; y < part.bottom(); ++y) {
        std::uint32_t* line = row(y);
        for (int x = part.x; x < part.right(); ++x)
            line[x] = opacity == 255 ? pixel : mix(line[x], pixel, opacity);
    }
}

void surface::stamp(const mask& shape, int x, int y, std::uint32_t pixel) const {
    const rect part = clip({x, y, shape.width, shape.height});
    for (int j = part.y; j < part.bottom(); ++j)
        for (int i = part.x; i < part.right(); ++i)
            row(j)[i] = mix(row(j)[i], pixel, shape.coverage[(j + area_.y - y) * shape.width + i + area_.x - x]);
}

}  // namespace kfft::render
