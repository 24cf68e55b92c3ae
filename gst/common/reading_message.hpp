#pragma once

#include "gst/common/fallible_memory.hpp"
#include "gst/common/handles.hpp"

#include <kfft/figures.hpp>

#include <algorithm>
#include <cmath>

namespace kfft::gst {

/// A meter's element message, which starts with the times of what was measured.
class reading_message {
public:
    reading_message(const char* name, const GstSegment& segment, GstClockTime start, GstClockTime duration)
        : fields_(gst_structure_new_empty(name)) {
        const GstClockTime inside = GST_CLOCK_TIME_IS_VALID(start)
                                        ? std::min(std::max<GstClockTime>(start, segment.start), segment.stop)
                                        : start;
        put("timestamp", G_TYPE_UINT64, start);
        put("stream-time", G_TYPE_UINT64, gst_segment_to_stream_time(&segment, GST_FORMAT_TIME, inside));
        put("running-time", G_TYPE_UINT64, gst_segment_to_running_time(&segment, GST_FORMAT_TIME, inside));
        put("duration", G_TYPE_UINT64, duration);
    }

    void set(const char* name, int value) { put(name, G_TYPE_INT, value); }
    void set(const char* name, double value) { put(name, G_TYPE_DOUBLE, value); }
    void set(const char* name, const bytes_ptr& value) { put(name, G_TYPE_BYTES, value.get()); }
    /// Leaves out those that cannot be had.
    void set(std::span<const figure> figures) {
        for (const figure& each : figures) {
            if (std::isnan(each.value))
                continue;
            if (each.type == figure_type::curve)
                set(each.name, bytes_of(each.curve));
            else if (each.type == figure_type::flag)
                put(each.name, G_TYPE_BOOLEAN, gboolean(each.value != 0));
            else
                set(each.name, each.value);
        }
    }

    /// The last call.
    void post(GstElement* element) {
        gst_element_post_message(element, gst_message_new_element(GST_OBJECT(element), fields_.release()));
    }

private:
    template <class Value>
    void put(const char* name, GType type, Value value) {
        gst_structure_set(fields_.get(), name, type, value, nullptr);
    }

    std::unique_ptr<GstStructure, released_by<gst_structure_free>> fields_;
};

}  // namespace kfft::gst
