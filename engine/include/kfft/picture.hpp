// What libkfft-draw's painters have in common.
#pragma once

#include <kfft/export.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace kfft {

namespace render {
struct picture_facts;
struct chart_map;
}  // namespace render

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
    /// Says that the pixels' alpha will be dropped, so that the option `transparent` must not apply.
    picture_spec& set_opaque(bool is_opaque);

    [[nodiscard]] std::size_t width() const;
    [[nodiscard]] std::size_t height() const;

private:
    friend struct render::picture_facts;
    std::shared_ptr<const render::picture_facts> facts_;
};

/// What lies at a point of a picture. A value is given only if the view has an axis for it.
struct picture_point {
    /// Counted from the top. With `channel-mode=separate`, this is the channel.
    std::size_t panel = 0;
    /// Seconds in the stream, and seconds before the panel's right edge.
    std::optional<double> time{};
    std::optional<double> age{};
    /// Hz for audio, and cycles per pixel for the profiles of video.
    std::optional<double> frequency{};
    /// The height on a level axis, in dB.
    std::optional<double> level{};
    /// Cycles per pixel in the 2D spectrum of video, to the right and down.
    std::optional<double> horizontal{};
    std::optional<double> vertical{};
};

/// Tells what the points of one picture stand for. Copies are cheap, and any thread may read one.
class KFFT_EXPORT picture_map {
public:
    /// The map of no picture, in which nothing is found.
    picture_map() = default;
    /// For painters. `time_offset` is the time in the stream of the time axis's 0.
    explicit picture_map(std::shared_ptr<const render::chart_map> chart, double time_offset = 0);

    /// Takes pixels from the picture's top left corner, so the first pixel's centre is (0.5, 0.5). Gives nothing for a
    /// point outside the panels, such as one in the legend.
    [[nodiscard]] std::optional<picture_point> locate(double x, double y) const;
    /// The ends of the colour bar or level axis, which `auto-range` moves. A picture of phase has none.
    [[nodiscard]] std::optional<double> min_db() const;
    [[nodiscard]] std::optional<double> max_db() const;

private:
    std::shared_ptr<const render::chart_map> chart_;
    double time_offset_ = 0;
};

/// False in a build without Pango and Cairo, where pictures have no legend.
[[nodiscard]] KFFT_EXPORT bool can_draw_legend();

}  // namespace kfft
