#include "gst/meter/meter_messages.hpp"

#include "gst/common/fallible_memory.hpp"
#include "gst/common/report.hpp"

#include <gst/base/gstbasetransform.h>

#include <algorithm>

namespace kfft::gst {

meter_messages::meter_messages(GstElement* element, const element_settings& settings, const GstAudioInfo& info,
                               const GstSegment& segment)
    : element_(element), segment_(segment), runs_(info, *this),
      meter_(settings.analysis, format_of(info),
             std::max(1.0, static_cast<double>(settings.interval) * info.rate / GST_SECOND),
             until_flushed(GST_BASE_TRANSFORM_SRC_PAD(element))),
      frequencies_(bytes_of(std::vector<float>(meter_.frequencies().begin(), meter_.frequencies().end()))) {}

void meter_messages::process(GstBuffer* buffer) {
    try {
        runs_.feed(buffer, segment_);
    } catch (...) {
        flush();
        throw;
    }
    post_warning(element_, meter_.take_warning());
}

void meter_messages::flush() {
    runs_.flush();
    meter_.reset();
}

void meter_messages::take(audio_block block) {
    while (block.length != 0) {
        const std::size_t taken = meter_.push(block);
        block.offset += taken;
        block.length -= taken;
        post_readings();
    }
}

void meter_messages::end_run() {
    meter_.finish();
    post_readings();
    meter_.reset();
}

void meter_messages::post_readings() {
    while (const auto* reading = meter_.next()) {
        const GstClockTime start = runs_.time_of(reading->start);
        const GstClockTime end = runs_.time_of(reading->end);
        const GstClockTime inside = std::min(start, segment_.stop);
        const detail::spectrum_summary& summary = reading->summary;

        const bytes_ptr levels = bytes_of(reading->levels);
        GstStructure* fields = gst_structure_new_empty("kfftmeter");
        const auto set = [fields](const char* name, GType type, auto value) {
            gst_structure_set(fields, name, type, value, nullptr);
        };
        set("timestamp", G_TYPE_UINT64, start);
        set("stream-time", G_TYPE_UINT64, gst_segment_to_stream_time(&segment_, GST_FORMAT_TIME, inside));
        set("running-time", G_TYPE_UINT64, gst_segment_to_running_time(&segment_, GST_FORMAT_TIME, inside));
        set("duration", G_TYPE_UINT64, end - start);
        set("channels", G_TYPE_INT, int(meter_.channels()));
        set("bands", G_TYPE_INT, int(meter_.frequencies().size()));
        set("levels", G_TYPE_BYTES, levels.get());
        set("frequencies", G_TYPE_BYTES, frequencies_.get());
        set("peak-frequency", G_TYPE_DOUBLE, summary.peak_hz);
        set("peak-level", G_TYPE_DOUBLE, double{reading->peak_level});
        set("centroid", G_TYPE_DOUBLE, summary.centroid_hz);
        set("flatness", G_TYPE_DOUBLE, summary.flatness);
        set("rolloff", G_TYPE_DOUBLE, summary.rolloff_hz);
        set("flux", G_TYPE_DOUBLE, summary.flux);
        gst_element_post_message(element_, gst_message_new_element(GST_OBJECT(element_), fields));
    }
}

}  // namespace kfft::gst
