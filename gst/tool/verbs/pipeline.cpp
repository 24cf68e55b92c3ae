#include "gst/tool/verbs/pipeline.hpp"

#include "gst/tool/call/request.hpp"

namespace kfft::tool {
namespace {

using error_ptr = std::unique_ptr<GError, gst::released_by<g_error_free>>;

}  // namespace

bus_report::bus_report(GstMessage* message) : source(GST_MESSAGE_SRC_NAME(message)) {
    GError* given = nullptr;
    if (GST_MESSAGE_TYPE(message) == GST_MESSAGE_ERROR)
        gst_message_parse_error(message, &given, nullptr);
    else
        gst_message_parse_warning(message, &given, nullptr);
    const error_ptr problem(given);
    domain = problem->domain;
    code = problem->code;
    text = problem->message;
    if (text.ends_with('.'))
        text.pop_back();
}

pipeline::pipeline(const std::string& description) {
    GError* given = nullptr;
    GstElement* made = gst_parse_launch_full(description.c_str(), nullptr, GST_PARSE_FLAG_FATAL_ERRORS, &given);
    const error_ptr problem(given);
    if (made == nullptr)
        throw file_error(std::string("GStreamer says: ") + problem->message +
                         "; install gstreamer1.0-plugins-base and gstreamer1.0-plugins-good");
    bin_.reset(GST_ELEMENT(gst_object_ref_sink(made)));
}

GstElement* pipeline::element(const char* name) const {
    GstElement* found = gst_bin_get_by_name(GST_BIN(bin_.get()), name);
    // The bin keeps it alive.
    if (found != nullptr)
        gst_object_unref(found);
    return found;
}

void pipeline::follow(const std::function<bool(GstMessage*)>& handle) {
    const gst::object_ptr<GstBus> bus(gst_element_get_bus(bin_.get()));
    for (bool goes_on = true; goes_on;) {
        const message_ptr message(gst_bus_timed_pop(bus.get(), GST_CLOCK_TIME_NONE));
        if (const std::lock_guard lock(mutex_); failure_)
            std::rethrow_exception(failure_);
        goes_on = GST_MESSAGE_TYPE(message.get()) != GST_MESSAGE_APPLICATION && handle(message.get());
    }
}

bool pipeline::guard(const std::function<void()>& work) noexcept {
    try {
        work();
        return true;
    } catch (...) {
        if (const std::lock_guard lock(mutex_); !failure_)
            failure_ = std::current_exception();
        // This wakes follow().
        gst_element_post_message(bin_.get(), gst_message_new_application(nullptr, gst_structure_new_empty("end")));
        return false;
    }
}

}  // namespace kfft::tool
