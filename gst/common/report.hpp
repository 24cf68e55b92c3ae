// Keeps exceptions from crossing into C, and turns them into bus messages.
#pragma once

#include <kfft/error.hpp>

#include <gst/gst.h>

#include <optional>
#include <string>

GST_DEBUG_CATEGORY_EXTERN(kfft_debug);
#define GST_CAT_DEFAULT kfft_debug

namespace kfft::gst {

/// Call once before any element is made. The engine's log then goes to the category `kfftengine`.
void start_logging();

/// After this, an error is posted even if it equals the one before.
void forget_errors(GstElement* element);

/// Posts the exception that is being handled, unless it repeats the last, and returns the flow that it stands for.
GstFlowReturn report_exception(GstElement* element) noexcept;

template <class Work>
GstFlowReturn guarded(GstElement* element, Work work) noexcept {
    try {
        work();
        return GST_FLOW_OK;
    } catch (...) {
        return report_exception(element);
    }
}

void post_warning(GstElement* element, const std::optional<std::string>& text, source_place place = source_place());

}  // namespace kfft::gst
