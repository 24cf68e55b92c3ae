#pragma once

#include <kfft/media.hpp>

#include <optional>

struct AVFrame;
struct AVStream;

namespace kfft::tool {

/// How a stored picture is turned to be shown: first its sides are swapped, and then it is mirrored.
struct orientation {
    [[nodiscard]] static orientation of_exif(unsigned number);
    [[nodiscard]] static orientation of(const AVStream& stream);
    /// Nothing if the frame does not say.
    [[nodiscard]] static std::optional<orientation> of(const AVFrame& frame);

    bool swaps_sides = false;
    bool mirrors_across = false;
    bool mirrors_down = false;

    /// Writes the words of a stored component as they are shown, with no gaps. `step` is the bytes between two pixels.
    void apply(video_frame::component from, std::size_t step, std::size_t word_bytes, std::size_t width,
               std::size_t height, void* to) const;
    friend bool operator==(const orientation&, const orientation&) = default;
};

}  // namespace kfft::tool
