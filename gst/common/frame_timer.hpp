#pragma once

#include <gst/video/video.h>

#include <algorithm>
#include <utility>

namespace kfft::gst {

/// Whether a buffer holds a video frame of which some part lies within the segment.
[[nodiscard]] inline bool is_shown(GstBuffer* frame, const GstSegment& segment) {
    if (GST_BUFFER_FLAG_IS_SET(frame, GST_BUFFER_FLAG_GAP) && gst_buffer_get_size(frame) == 0)
        return false;
    const GstClockTime end = GST_BUFFER_DURATION_IS_VALID(frame) ? frame->pts + frame->duration : GST_CLOCK_TIME_NONE;
    return !GST_BUFFER_PTS_IS_VALID(frame) ||
           gst_segment_clip(&segment, GST_FORMAT_TIME, frame->pts, end, nullptr, nullptr);
}

struct frame_times {
    GstClockTime start;
    GstClockTime duration;
};

/// Gives video frames the times that they lack, as far as the frame rate tells them.
struct frame_clock {
    frame_times advance(const GstBuffer* frame, const GstVideoInfo& info, const GstSegment& segment) {
        frame_times times{frame->pts, frame->duration};
        if (!GST_CLOCK_TIME_IS_VALID(times.duration) && info.fps_n > 0)
            times.duration = gst_util_uint64_scale_int(GST_SECOND, info.fps_d, info.fps_n);
        const bool has_end = GST_CLOCK_TIME_IS_VALID(times.duration);
        if (!GST_CLOCK_TIME_IS_VALID(times.start) && has_end)
            times.start = GST_CLOCK_TIME_IS_VALID(next) ? next : segment.start;
        next = has_end ? times.start + times.duration : GST_CLOCK_TIME_NONE;
        return times;
    }

    GstClockTime next = GST_CLOCK_TIME_NONE;
};

/// Measures the time between video frames, for smoothing.
class frame_timer {
public:
    /// Seconds since the frame before. Without timestamps the frame rate stands in, and without that 30 a second.
    double advance(GstClockTime time, const GstVideoInfo& info) {
        const GstClockTime earlier = std::exchange(earlier_, time);
        if (GST_CLOCK_TIME_IS_VALID(earlier) && GST_CLOCK_TIME_IS_VALID(time) && earlier != time)
            return static_cast<double>(std::max(earlier, time) - std::min(earlier, time)) / GST_SECOND;
        return info.fps_n > 0 ? static_cast<double>(info.fps_d) / info.fps_n : 1.0 / 30;
    }
    void reset() { earlier_ = GST_CLOCK_TIME_NONE; }

private:
    GstClockTime earlier_ = GST_CLOCK_TIME_NONE;
};

}  // namespace kfft::gst
