#pragma once

#include "kernels/simd/frame_kernels.hpp"

#include <gst/video/video.h>

#include <array>
#include <optional>

namespace kfft::gst {

/// Takes BGRA pictures to the 4:2:0 formats of encoders. GStreamer's converter has no quick path for that, and takes
/// twice as long as a frame's whole FFT.
class subsampler {
public:
    /// Nothing for another format.
    [[nodiscard]] static std::optional<subsampler> to(const GstVideoInfo& info);

    /// Takes rows of the picture, from an even one on. Several threads may convert different rows at once.
    void convert(const std::uint32_t* pixels, std::size_t stride, int first_row, int row_count,
                 const GstVideoFrame& frame) const;

private:
    std::array<simd::component_factors, 3> factors_{};
};

}  // namespace kfft::gst
