// Quick ways for pixels to and from the rest of a program.
#pragma once

#include <kfft/export.hpp>
#include <kfft/media.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>

namespace kfft {

/// Uninitialised memory for a frame or a picture. It is aligned to a cache line and, if it is large, has huge pages
/// where the system offers them. Throws std::bad_alloc.
[[nodiscard]] KFFT_EXPORT std::shared_ptr<void> allocate_pixels(std::size_t bytes);

/// Borrowed memory for 8-bit YUV 4:2:0, as encoders take it.
struct yuv420_image {
    std::size_t width = 0;
    /// Y, U and V. Without the last, the second takes U and V in turn, as in NV12.
    std::array<std::uint8_t*, 3> planes{};
    /// Bytes from one row to the next.
    std::array<std::ptrdiff_t, 3> strides{};
    /// The shares of red and blue in luma. These are BT.709's.
    double red = 0.2126;
    double blue = 0.0722;
    bool is_full_range = false;
};

/// Converts rows of a BGRA picture, which are given as a stripe_taker gets them: `first_row` is even, and so is
/// `row_count` but at the picture's end. Several threads may convert different rows at once.
KFFT_EXPORT void write_yuv420(const void* rows, std::size_t stride, std::size_t first_row, std::size_t row_count,
                              const yuv420_image& to);

/// Writes the luma that kfft sees in a frame as 16 bits in the limited range, which has room for what lies beyond black
/// and white. `stride` counts bytes, and is even. Throws kfft::error for a format that describes no pixels.
KFFT_EXPORT void write_luma(const video_frame& frame, const video_format& format, std::uint16_t* to,
                            std::size_t stride);

}  // namespace kfft
