#include "gst/tool/verbs/live_view.hpp"
#include "gst/tool/verbs/verbs.hpp"

#ifdef KFFT_HAS_X11
#include <X11/Xlib.h>
#endif

namespace kfft::tool {
namespace {

/// The X sinks of GStreamer 1.22 ask for touch events with a mask that they have not cleared. The server's refusal does
/// no harm, but Xlib would end the process.
void outlive_refused_event_masks() {
#ifdef KFFT_HAS_X11
    static const XErrorHandler usual = XSetErrorHandler([](Display* display, XErrorEvent* failure) {
        return failure->error_code == BadValue ? 0 : usual(display, failure);
    });
#endif
}

/// An automatic element that finds no device makes do with a stand-in, whose name starts with "fake-".
bool has_no_device(GstElement* automatic) {
    if (automatic == nullptr)
        return false;
    const gst::object_ptr<GObject> child(gst_child_proxy_get_child_by_index(GST_CHILD_PROXY(automatic), 0));
    return !child || g_str_has_prefix(GST_OBJECT_NAME(child.get()), "fake-");
}

/// What a program sends as it records comes in bursts, and by a clock of its own. So it plays a little later, and a
/// picture that is still late is shown all the same.
void allow_for_live_source(pipeline& flow) {
    gst_pipeline_set_latency(GST_PIPELINE(flow.get()), 500 * GST_MSECOND);
    const auto show_late_pictures = +[](GstBin*, GstBin*, GstElement* added, gpointer) {
        if (g_object_class_find_property(G_OBJECT_GET_CLASS(added), "max-lateness") != nullptr)
            g_object_set(added, "max-lateness", gint64{-1}, "qos", FALSE, nullptr);
    };
    g_signal_connect(flow.get(), "deep-element-added", G_CALLBACK(show_late_pictures), nullptr);
}

}  // namespace

void show_live(job& work) {
    const request& asked = work.asked;
    if (work.file.input.empty() && (asked.range.start != 0 || asked.range.end || asked.media == medium::video))
        throw usage_error("--start, --end and --media video need a file");
    const std::string no_display = "there is no display to open a window on; kfft video writes a file instead";
#ifdef __linux__
    // GStreamer would take over the console.
    if (g_getenv("DISPLAY") == nullptr && g_getenv("WAYLAND_DISPLAY") == nullptr)
        throw file_error(no_display);
#endif
    outlive_refused_event_masks();
    live_view view(work, [](bool) {
        return live_view::ends{"videoconvert ! videoscale ! autovideosink name=window",
                               "audioconvert ! audioresample ! autoaudiosink name=speakers"};
    });
    pipeline& flow = view.flow();
    if (view.is_piped())
        allow_for_live_source(flow);
    gst_element_set_state(flow.get(), GST_STATE_READY);
    if (has_no_device(flow.element("window")))
        throw file_error(no_display);
    if (has_no_device(flow.element("microphone")))
        throw file_error("there is no microphone; name a file to play");
    if (has_no_device(flow.element("speakers")))
        work.warn("there is no sound card, so it plays silently");

    view.play([](const bus_report& report) {
        // That is how a sink tells that its window was closed.
        if (!report.source.starts_with("window") || !report.is(GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NOT_FOUND))
            throw file_error("it cannot be shown; " + report.source + " says: " + report.text);
    });
}

}  // namespace kfft::tool
