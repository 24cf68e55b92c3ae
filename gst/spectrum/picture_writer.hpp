#pragma once

#include "gst/common/video_format.hpp"

#include <kfft/picture.hpp>
#include <kfft/video_stream.hpp>

#include <vector>

namespace kfft::gst {

/// The pictures that can be written, with the formats in order of preference.
[[nodiscard]] caps_ptr picture_caps();
/// Those that a device can paint in CUDA memory.
[[nodiscard]] caps_ptr cuda_picture_caps();

/// Gets a painter's pixels into a buffer: straight in for 32-bit RGB, else through a converter. One thread at a time.
class picture_writer {
public:
    /// Throws kfft::error for a size past the limit.
    explicit picture_writer(const GstCaps* caps);

    /// Calls `paint` with a canvas for spec().
    template <class Paint>
    void write(GstBuffer* buffer, Paint paint) {
        mapped_frame frame(buffer, info_, GST_MAP_WRITE);
        if (const canvas direct = canvas_in(*frame.get()); direct.pixels != nullptr) {
            paint(direct);
        } else {
            staging_.resize(std::size_t(info_.width) * info_.height);
            paint(canvas{staging_.data(), std::size_t(info_.width)});
            convert(staging_.data(), *frame.get());
        }
    }

    [[nodiscard]] const GstVideoInfo& info() const { return info_; }
    /// It has no frame rate.
    [[nodiscard]] picture_spec spec() const;

    /// Has no pixels if the painter cannot write there.
    [[nodiscard]] canvas canvas_in(const GstVideoFrame& frame) const;
    /// Takes a picture of spec(), with no gaps between its rows.
    void convert(std::uint32_t* pixels, GstVideoFrame& frame);
    /// Does the same a stripe at a time. It is empty for a format that needs convert(), and borrows the frame.
    [[nodiscard]] static stripe_taker converter_to(const GstVideoFrame& frame);

private:
    GstVideoInfo info_;
    std::vector<std::uint32_t> staging_;
    std::unique_ptr<GstVideoConverter, released_by<gst_video_converter_free>> converter_;
};

}  // namespace kfft::gst
