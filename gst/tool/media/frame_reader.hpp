#pragma once

#include "gst/tool/media/frame_pixels.hpp"
#include "gst/tool/media/media_file.hpp"

namespace kfft::tool {

/// A borrowed video frame. Its times are seconds in the file.
struct timed_frame {
    const video_format& format;
    const video_frame& luma;
    /// Whether the format differs from that of the frame before, or from the reader's.
    bool has_new_format;
    double time;
    double duration;
    /// Since the frame before.
    double elapsed;
};

/// Reads the video frames that are on show between --start and --end. Every call throws file_error with a plain cause.
class frame_reader {
public:
    frame_reader(job& work, media_file& source);

    /// Of the stream's first frame.
    [[nodiscard]] const video_format& format() const { return first_format_; }
    /// Call it once.
    void read(const std::function<void(const timed_frame&)>& take);

private:
    job& work_;
    media_file& source_;
    frame_pixels pixels_;
    video_format first_format_;
};

}  // namespace kfft::tool
