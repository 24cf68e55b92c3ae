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

    /// Takes a picture with no gaps between its rows.
    void convert(const std::uint32_t* pixels, GstVideoFrame& frame) const;

private:
    std::array<simd::component_factors, 3> factors_{};
};

}  // namespace kfft::gst
