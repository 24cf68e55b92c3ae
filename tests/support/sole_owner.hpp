#pragma once

#include <gst/gst.h>

namespace kfft::test {

/// Waits until the caller has the only reference. A pool thread may hold a stopped pipeline a little longer, and would
/// then be the one to free it, at any time.
[[nodiscard]] inline bool become_sole_owner(GstElement* pipeline) {
    const gint64 deadline = g_get_monotonic_time() + 120 * G_TIME_SPAN_SECOND;
    while (GST_OBJECT_REFCOUNT_VALUE(pipeline) > 1 && g_get_monotonic_time() < deadline)
        g_usleep(100);
    return GST_OBJECT_REFCOUNT_VALUE(pipeline) == 1;
}

}  // namespace kfft::test
