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

/// The order of a pixel's four bytes in memory.
enum class pixel_order { bgra, rgba };

/// Borrowed memory for one picture, with anything in it. `stride` counts pixels.
struct canvas {
    std::uint32_t* pixels = nullptr;
    std::size_t stride = 0;
};

class picture_spec;

/// For the painters, and no part of the interface.
class option_set;

namespace render {

struct chart_map;

struct picture_format {
    std::size_t width = 1280;
    std::size_t height = 720;
    pixel_order order = pixel_order::bgra;
    /// Whether it is painted into memory of its own, and converted from there.
    bool is_converted = false;
    /// Whether alpha is dropped on the way to the viewer.
    bool is_opaque = false;

    friend bool operator==(const picture_format&, const picture_format&) = default;
};

/// What a picture_spec holds.
struct picture_facts {
    picture_format format{};
    unsigned rate_numerator = 0;
    unsigned rate_denominator = 1;
    std::vector<std::string> channel_names{};

    [[nodiscard]] static const picture_facts& of(const picture_spec& spec);
};

}  // namespace render

/// The pictures that a painter is to make.
class KFFT_EXPORT picture_spec {
public:
    picture_spec(std::size_t width, std::size_t height, pixel_order order = pixel_order::rgba);

    /// Asks for this many pictures a second of audio. Without a frame rate, you paint when you choose.
    picture_spec& set_frame_rate(unsigned numerator, unsigned denominator = 1);
    /// One name for each audio channel, such as "L" or "LFE". Without names, panels are numbered.
    picture_spec& set_channel_names(std::vector<std::string> names);
    /// Says that each picture is converted into further memory, which then counts toward the memory limit.
    picture_spec& set_converted(bool is_converted);
    /// Says that the pixels' alpha will be dropped, so that the option `transparent` must not apply.
    picture_spec& set_opaque(bool is_opaque);

    [[nodiscard]] std::size_t width() const { return facts_.format.width; }
    [[nodiscard]] std::size_t height() const { return facts_.format.height; }

private:
    friend struct render::picture_facts;
    render::picture_facts facts_;
};

inline const render::picture_facts& render::picture_facts::of(const picture_spec& spec) {
    return spec.facts_;
}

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
    /// The height in the lower panel of view=transfer, in radians.
    std::optional<double> phase{};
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

/// Whether the option `view` gathers a whole stream for one picture at its end, as `overview` and `average` do.
[[nodiscard]] KFFT_EXPORT bool shows_whole_stream(const option_set& options);

/// False in a build without Pango and Cairo, where pictures have no legend.
[[nodiscard]] KFFT_EXPORT bool can_draw_legend();

}  // namespace kfft
