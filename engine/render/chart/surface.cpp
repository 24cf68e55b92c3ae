#include "render/chart/surface.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace kfft::render {
namespace {

using pixel_bytes = std::array<std::uint8_t, 4>;
constexpr std::size_t alpha = 3;

/// Each colour counts by its opacity, so that an edge over nothing keeps its own colour and shows no dark fringe.
std::uint32_t mix_translucent(pixel_bytes under, pixel_bytes over, unsigned amount) {
    const unsigned front = over[alpha] * amount * 255;
    const unsigned back = under[alpha] * (255 * 255 - over[alpha] * amount);
    const std::uint64_t both = front + back;
    if (both == 0)
        return std::bit_cast<std::uint32_t>(under);
    pixel_bytes mixed{};
    for (std::size_t i = 0; i < alpha; ++i)
        mixed[i] = static_cast<std::uint8_t>(
            (std::uint64_t{over[i]} * front + std::uint64_t{under[i]} * back + both / 2) / both);
    mixed[alpha] = static_cast<std::uint8_t>((both + 255 * 255 / 2) / (255 * 255));
    return std::bit_cast<std::uint32_t>(mixed);
}

}  // namespace

mask mask::turned() const {
    mask result{height, width, coverage};
    for (int y = 0; y < height; ++y)
        for (int x = 0; x < width; ++x)
            result.coverage[(width - 1 - x) * height + y] = coverage[y * width + x];
    return result;
}

std::uint32_t with_opacity(std::uint32_t pixel, unsigned opacity) {
    auto bytes = std::bit_cast<pixel_bytes>(pixel);
    bytes[alpha] = static_cast<std::uint8_t>(opacity);
    return std::bit_cast<std::uint32_t>(bytes);
}

unsigned opacity_of(std::uint32_t pixel) {
    return std::bit_cast<pixel_bytes>(pixel)[alpha];
}

std::uint32_t mix(std::uint32_t under, std::uint32_t over, unsigned amount) {
    if (opacity_of(under & over) != 255)
        return mix_translucent(std::bit_cast<pixel_bytes>(under), std::bit_cast<pixel_bytes>(over), amount);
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
