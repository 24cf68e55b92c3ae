#include "gst/common/report.hpp"

#include <kfft/error.hpp>

#include <new>

GST_DEBUG_CATEGORY(kfft_debug);

namespace kfft::gst {

void start_logging() {
    GST_DEBUG_CATEGORY_INIT(kfft_debug, "kfft", 0, "Spectrum analysis");
}

GstFlowReturn report_exception(GstElement* element) noexcept {
    try {
        throw;
    } catch (const flow_stop& stop) {
        return stop.flow;
    } catch (const backend_error& failure) {
        GST_ELEMENT_ERROR(element, RESOURCE, FAILED, ("%s", failure.what()), (nullptr));
    } catch (const error& failure) {
        GST_ELEMENT_ERROR(element, LIBRARY, SETTINGS, ("%s", failure.what()), (nullptr));
    } catch (const std::bad_alloc&) {
        GST_ELEMENT_ERROR(element, RESOURCE, NO_SPACE_LEFT,
                          ("out of memory; lower fft-size, frames-per-buffer, the frame size or the picture size"),
                          (nullptr));
    } catch (const std::exception& failure) {
        GST_ELEMENT_ERROR(element, LIBRARY, FAILED, ("%s", failure.what()), (nullptr));
    } catch (...) {
        GST_ELEMENT_ERROR(element, LIBRARY, FAILED, ("an unknown exception was thrown"), (nullptr));
    }
    return GST_FLOW_ERROR;
}

void post_warning(GstElement* element, const std::optional<std::string>& text) {
    if (text)
        GST_ELEMENT_WARNING(element, STREAM, FAILED, ("%s", text->c_str()), (nullptr));
}

}  // namespace kfft::gst
