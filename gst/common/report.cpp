#include "gst/common/report.hpp"

#include <kfft/error.hpp>

#include <new>

GST_DEBUG_CATEGORY(kfft_debug);

namespace kfft::gst {

namespace {

struct flushed {};

GQuark last_error_key() {
    return g_quark_from_static_string("kfft-last-error");
}

/// A failed negotiation is tried again for every event and buffer, but its cause is worth telling only once.
void post_error(GstElement* element, GQuark domain, int code, const char* text) {
    GST_OBJECT_LOCK(element);
    const bool is_new =
        g_strcmp0(static_cast<char*>(g_object_get_qdata(G_OBJECT(element), last_error_key())), text) != 0;
    g_object_set_qdata_full(G_OBJECT(element), last_error_key(), g_strdup(text), g_free);
    GST_OBJECT_UNLOCK(element);
    if (is_new)
        gst_element_message_full(element, GST_MESSAGE_ERROR, domain, code, g_strdup(text), nullptr, __FILE__,
                                 GST_FUNCTION, __LINE__);
}

}  // namespace

void forget_errors(GstElement* element) {
    GST_OBJECT_LOCK(element);
    g_object_set_qdata(G_OBJECT(element), last_error_key(), nullptr);
    GST_OBJECT_UNLOCK(element);
}

detail::checkpoint until_flushed(GstPad* pad) {
    return detail::checkpoint([pad] {
        GST_OBJECT_LOCK(pad);
        const bool flushing = GST_PAD_IS_FLUSHING(pad);
        GST_OBJECT_UNLOCK(pad);
        if (flushing)
            throw flushed{};
    });
}

void start_logging() {
    GST_DEBUG_CATEGORY_INIT(kfft_debug, "kfft", 0, "Spectrum analysis");
}

GstFlowReturn report_exception(GstElement* element) noexcept {
    try {
        throw;
    } catch (const flushed&) {
        return GST_FLOW_FLUSHING;
    } catch (const backend_error& failure) {
        post_error(element, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_FAILED, failure.what());
    } catch (const error& failure) {
        post_error(element, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS, failure.what());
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

void post_warning(GstElement* element, const std::optional<std::string>& text) {
    if (text)
        GST_ELEMENT_WARNING(element, STREAM, FAILED, ("%s", text->c_str()), (nullptr));
}

}  // namespace kfft::gst
