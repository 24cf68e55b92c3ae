#pragma once

#include <gst/video/video.h>

#include <algorithm>
#include <utility>

namespace kfft::gst {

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
