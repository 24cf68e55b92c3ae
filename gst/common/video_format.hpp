// From GStreamer's video caps and buffers to the engine's formats and frames.
#pragma once

#include "gst/common/handles.hpp"

#include <kfft/media.hpp>

#include <gst/video/video.h>

#include <vector>

namespace kfft::gst {

/// Every format that the GStreamer in use can unpack, the preferred ones first.
[[nodiscard]] std::vector<GstVideoFormat> readable_video_formats();
/// All video whose luma can be read. The limit on size is left to negotiation, which can name the cause.
[[nodiscard]] caps_ptr readable_video_caps();

/// Throws kfft::error for caps that are incomplete, too large, or that carry single fields.
[[nodiscard]] GstVideoInfo video_info_of(const GstCaps* caps);
[[nodiscard]] video_format format_of(const GstVideoInfo& info);

/// Fixes the first of the offered pictures as near as it can be to a size, a frame rate and square pixels. Throws
/// kfft::error if that is too large.
[[nodiscard]] caps_ptr nearest_picture(caps_ptr offer, int width, int height, int frames_per_second);
/// The same for the picture of a frame. If only one side is asked for, the other keeps the frame's proportions.
[[nodiscard]] caps_ptr nearest_picture(caps_ptr offer, const GstVideoInfo& frame);

/// A buffer's pixels, for as long as this lives.
class mapped_frame {
public:
    /// Throws kfft::error if the buffer does not fit the format.
    mapped_frame(GstBuffer* buffer, const GstVideoInfo& info, GstMapFlags access);
    ~mapped_frame() { gst_video_frame_unmap(&frame_); }
    mapped_frame(const mapped_frame&) = delete;
    mapped_frame& operator=(const mapped_frame&) = delete;

    [[nodiscard]] GstVideoFrame* get() { return &frame_; }
    /// Where the components of format_of() lie. A format with no luma_layout is unpacked, by the first call.
    [[nodiscard]] video_frame luma() const;

private:
    GstVideoFrame frame_{};
    mutable std::vector<guint16> unpacked_;
};

}  // namespace kfft::gst
