#pragma once

#include "harness.hpp"

#include <utility>

namespace kfft::test {

struct reading {
    message_ptr message;

    [[nodiscard]] const GValue* operator[](const char* name) const {
        return gst_structure_get_value(gst_message_get_structure(message.get()), name);
    }
    [[nodiscard]] double number(const char* name) const { return g_value_get_double((*this)[name]); }
    [[nodiscard]] GstClockTime time(const char* name) const { return g_value_get_uint64((*this)[name]); }
    [[nodiscard]] samples floats(const char* name) const {
        gsize size = 0;
        const auto* data =
            static_cast<const float*>(g_bytes_get_data(static_cast<GBytes*>(g_value_get_boxed((*this)[name])), &size));
        return {data, data + size / sizeof(float)};
    }
};

/// Ends the stream first.
inline std::vector<reading> readings_of(harness& element) {
    element.send(gst_event_new_eos());
    std::vector<reading> readings;
    for (message_ptr& message : element.messages(GST_MESSAGE_ELEMENT))
        readings.push_back({std::move(message)});
    return readings;
}

}  // namespace kfft::test
