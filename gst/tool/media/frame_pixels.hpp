#pragma once

#include "gst/tool/call/request.hpp"
#include "gst/tool/media/libav.hpp"
#include "gst/tool/media/orientation.hpp"

#include <vector>

namespace kfft::tool {

/// Converts pixel formats and sizes with libswscale. Throws file_error.
class pixel_converter {
public:
    /// The result is valid until the next call. It has the full range.
    [[nodiscard]] const AVFrame& convert(const AVFrame& from, AVPixelFormat format, int width, int height);

private:
    struct release {
        void operator()(SwsContext* context) const { sws_freeContext(context); }
    };
    std::unique_ptr<SwsContext, release> context_;
    frame_ptr result_;
};

/// Shows decoded pictures to the engine with their own depth and range, standing as a player shows them. Most are read
/// where they lie.
class frame_pixels {
public:
    /// The frame must last for as long as luma() is used. Throws file_error.
    void take(const AVFrame& frame, orientation turn);

    [[nodiscard]] const video_format& format() const { return format_; }
    [[nodiscard]] const video_frame& luma() const { return luma_; }

private:
    void describe(const AVFrame& frame);
    void turn_upright(orientation turn);

    video_format format_;
    video_frame luma_;
    pixel_converter converter_;
    std::vector<std::uint8_t> turned_;
};

/// The middle of an image's first frame, as BGRA that fills this size. Throws file_error.
[[nodiscard]] std::vector<std::uint32_t> filling_picture(const std::string& path, picture_size size);

}  // namespace kfft::tool
