#pragma once

#include "gst/common/handles.hpp"

#include <cmath>
#include <exception>
#include <functional>
#include <mutex>
#include <string>

namespace kfft::tool {

using message_ptr = std::unique_ptr<GstMessage, gst::mini_object_release>;
using sample_ptr = std::unique_ptr<GstSample, gst::mini_object_release>;

[[nodiscard]] inline GstClockTime clock_time_of(double seconds) {
    return std::llround(seconds * GST_SECOND);
}

/// An error or a warning from the bus.
struct bus_report {
    explicit bus_report(GstMessage* message);
    [[nodiscard]] bool is(GQuark in_domain, int with_code) const { return domain == in_domain && code == with_code; }

    GQuark domain = 0;
    int code = 0;
    /// With no full stop.
    std::string text;
    /// The name of the element that posted it.
    std::string source;
};

/// A GStreamer pipeline that stops when it is destroyed.
class pipeline {
public:
    /// The description holds only our own words; a name or a title is set as a property afterwards. Throws file_error
    /// if an element is not installed.
    explicit pipeline(const std::string& description);
    ~pipeline() { stop(); }

    /// Borrowed, and null if there is none of that name.
    [[nodiscard]] GstElement* element(const char* name) const;
    [[nodiscard]] GstElement* get() const { return bin_.get(); }
    void stop() { gst_element_set_state(bin_.get(), GST_STATE_NULL); }

    /// Hands each message to `handle` until that returns false. Throws what guard() has caught.
    void follow(const std::function<bool(GstMessage*)>& handle);

    /// Runs the work, and ends the pipeline if that throws. Gives whether all went well. Any thread may call it.
    bool guard(const std::function<void()>& work) noexcept;

private:
    gst::object_ptr<GstElement> bin_;
    std::mutex mutex_;
    std::exception_ptr failure_;
};

}  // namespace kfft::tool
