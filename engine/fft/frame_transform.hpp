#pragma once

#include <kfft/media.hpp>
#include <kfft/settings.hpp>

#include <cstdint>
#include <span>

namespace kfft::detail {

/// The transform's input is (luma - mean) × row_weights[y] × column_weights[x]. The spans are copied.
struct frame_setup {
    video_format format;
    /// One per column, with the normalization already in them.
    std::span<const float> column_weights;
    /// One per row.
    std::span<const float> row_weights;
    /// Whether `mean` is the window-weighted mean or 0. A flat frame then gives the floor in every bin.
    bool remove_mean = true;
    /// Whether power is carried from frame to frame.
    bool smoothed = false;
};

/// The bins of the centred spectrum, along one axis, that a pixel covers. Never empty.
struct bin_range {
    std::uint32_t first = 0;
    std::uint32_t count = 1;

    friend bool operator==(const bin_range&, const bin_range&) = default;
};

/// How to colour the centred spectrum. A pixel takes the highest level among its bins, or the phase of its middle
/// one (first + count / 2), and shows palette[clamp(round((value - low) / (high - low) × 255), 0, 255)].
struct colouring {
    std::span<const bin_range> columns;
    std::span<const bin_range> rows;
    /// Phase in radians instead of the level in dB.
    bool phase = false;
    float low = -120;
    float high = 0;
    /// 256 pixels, copied to the picture as they are.
    std::span<const std::uint32_t> palette;
};

/// A video frame's whole way from stored pixels to numbers or colours, so that a device needs one upload and one
/// readback. No allocation per frame while the arguments keep their sizes. One thread at a time.
class frame_transform {
public:
    virtual ~frame_transform() = default;

    /// Transforms a frame, which is not read after the call. If smoothed, power becomes
    /// keep × earlier + (1 - keep) × new; a `keep` of 0 ignores what was there.
    virtual void load(const video_frame& frame, float keep) = 0;

    /// The loaded frame as height × width values with DC at (height / 2, width / 2), or for `complex` the
    /// unshifted half plane of height × (width / 2 + 1) pairs. Phase and complex values are never smoothed.
    virtual void read_numbers(unit wanted, float* values) = 0;

    /// The loaded frame as rows.size() rows of columns.size() pixels; `stride` counts pixels.
    virtual void read_picture(const colouring& how, std::uint32_t* pixels, std::size_t stride) = 0;
};

}  // namespace kfft::detail
