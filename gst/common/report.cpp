#include "gst/common/report.hpp"

#include <kfft/error.hpp>
#include <kfft/log.hpp>

#include <new>

GST_DEBUG_CATEGORY(kfft_debug);
GST_DEBUG_CATEGORY_STATIC(engine_debug);

namespace kfft::gst {

namespace {

GQuark last_error_key() {
    return g_quark_from_static_string("kfft-last-error");
}

/// A failed negotiation is tried again for every event and buffer, but its cause is worth telling only once.
void post_error(GstElement* element, GQuark domain, int code, const char* text, source_place place = source_place()) {
    GST_OBJECT_LOCK(element);
    const bool is_new =
        g_strcmp0(static_cast<char*>(g_object_get_qdata(G_OBJECT(element), last_error_key())), text) != 0;
    g_object_set_qdata_full(G_OBJECT(element), last_error_key(), g_strdup(text), g_free);
    GST_OBJECT_UNLOCK(element);
    if (!is_new)
        return;
    GST_WARNING_OBJECT(element, "error: %s", text);
    gst_element_message_full(element, GST_MESSAGE_ERROR, domain, code, g_strdup(text), nullptr, place.file,
                             place.function, place.line);
}

void post_error(GstElement* element, const error& failure) {
    const auto post = [&](GQuark domain, int code) {
        post_error(element, domain, code, failure.what(), failure.place());
    };
    switch (failure.kind()) {
    case error_kind::settings: return post(GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS);
    case error_kind::data: return post(GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT);
    case error_kind::memory: return post(GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NO_SPACE_LEFT);
    case error_kind::backend: return post(GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_FAILED);
    }
}

void log_for_engine(log_level level, const char* text, const char* file, const char* function, int line) {
    const GstDebugLevel shown = level == log_level::warning ? GST_LEVEL_WARNING
                                : level == log_level::info  ? GST_LEVEL_INFO
                                                            : GST_LEVEL_DEBUG;
    gst_debug_log(engine_debug, shown, file, function, line, nullptr, "%s", text);
}

}  // namespace

void forget_errors(GstElement* element) {
    GST_OBJECT_LOCK(element);
    g_object_set_qdata(G_OBJECT(element), last_error_key(), nullptr);
    GST_OBJECT_UNLOCK(element);
}

void start_logging() {
    GST_DEBUG_CATEGORY_INIT(kfft_debug, "kfft", 0, "The caps, time and buffers of kfft's elements");
    GST_DEBUG_CATEGORY_INIT(engine_debug, "kfftengine", 0, "The plans, backends and devices of kfft");
    set_log_callback(log_for_engine);
}

GstFlowReturn report_exception(GstElement* element) noexcept {
    try {
        throw;
    } catch (const error& failure) {
        post_error(element, failure);
    } catch (const std::bad_alloc&) {
        post_error(element, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NO_SPACE_LEFT,
                   "out of memory; lower fft-size, frames-per-buffer, the frame size or the picture size");
    } catch (const std::exception& failure) {
        post_error(element, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_FAILED, failure.what());
    } catch (...) {
        post_error(element, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_FAILED, "an unknown exception was thrown");
    }
    return GST_FLOW_ERROR;
}

void post_warning(GstElement* element, const std::optional<std::string>& text, source_place place) {
    if (!text)
        return;
    GST_WARNING_OBJECT(element, "%s", text->c_str());
    gst_element_message_full(element, GST_MESSAGE_WARNING, GST_STREAM_ERROR, GST_STREAM_ERROR_FAILED,
                             g_strdup(text->c_str()), nullptr, place.file, place.function, place.line);
}

}  // namespace kfft::gst
