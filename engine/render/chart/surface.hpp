#pragma once

#include <kfft/picture.hpp>

#include <vector>

namespace kfft::render {

/// Pixels of a picture, counted from its top left corner.
struct rect {
    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;

    [[nodiscard]] int right() const { return x + width; }
    [[nodiscard]] int bottom() const { return y + height; }

    friend bool operator==(const rect&, const rect&) = default;
};

/// How much of each pixel a shape covers, from 0 to 255, row after row.
struct mask {
    int width = 0;
    int height = 0;
    std::vector<std::uint8_t> coverage{};

    /// Turned a quarter to the left, so that text reads upward.
    [[nodiscard]] mask turned() const;
};

/// The same colour with an opacity from 0 to 255. Colours are never multiplied by their alpha.
[[nodiscard]] std::uint32_t with_opacity(std::uint32_t pixel, unsigned opacity);
[[nodiscard]] unsigned opacity_of(std::uint32_t pixel);

/// Lays `over` on `under`, covering nothing of it at 0 and all of it at 255, in any pixel order.
[[nodiscard]] std::uint32_t mix(std::uint32_t under, std::uint32_t over, unsigned amount);

/// Borrowed memory that holds one area of a picture. Takes the picture's coordinates, and clips what it draws.
class surface {
public:
    /// `memory` starts at the area's top left pixel.
    surface(canvas memory, rect area) : memory_(memory), area_(area) {}
    /// An area of a whole picture's memory.
    [[nodiscard]] static surface within(canvas picture, rect area);

    [[nodiscard]] const rect& area() const { return area_; }
    [[nodiscard]] std::size_t stride() const { return memory_.stride; }
    /// The first pixel of the area's own row `index`.
    [[nodiscard]] std::uint32_t* row(int index) const { return memory_.pixels + index * memory_.stride; }

    void fill(rect, std::uint32_t pixel, unsigned opacity = 255) const;
    void stamp(const mask&, int x, int y, std::uint32_t pixel) const;

private:
    /// The part of `box` inside the area, counted from the area's corner.
    [[nodiscard]] rect clip(rect box) const;

    canvas memory_;
    rect area_;
};

}  // namespace kfft::render
