// What libkfft-draw's painters have in common.
#pragma once

#include <kfft/export.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace kfft {

namespace render {
struct picture_facts;
}

/// The order of a pixel's four bytes in memory.
enum class pixel_order { bgra, rgba };

/// Borrowed memory for one picture, with anything in it. `stride` counts pixels.
struct canvas {
    std::uint32_t* pixels = nullptr;
    std::size_t stride = 0;
};

/// The pictures that a painter is to make. Copies are cheap and independent.
class KFFT_EXPORT picture_spec {
public:
    picture_spec(std::size_t width, std::size_t height, pixel_order order = pixel_order::rgba);
    picture_spec(const picture_spec&);
    picture_spec& operator=(const picture_spec&);
    ~picture_spec();

    /// Asks for this many pictures a second of audio. Without a frame rate, you paint when you choose.
    picture_spec& set_frame_rate(unsigned numerator, unsigned denominator = 1);
    /// One name for each audio channel, such as "L" or "LFE". Without names, panels are numbered.
    picture_spec& set_channel_names(std::vector<std::string> names);
    /// Says that each picture is converted into further memory, which then counts toward the memory limit.
    picture_spec& set_converted(bool is_converted);

    [[nodiscard]] std::size_t width() const;
    [[nodiscard]] std::size_t height() const;

private:
    friend struct render::picture_facts;
    std::shared_ptr<const render::picture_facts> facts_;
};

/// False in a build without Pango and Cairo, where pictures have no legend.
[[nodiscard]] KFFT_EXPORT bool can_draw_legend();

}  // namespace kfft
