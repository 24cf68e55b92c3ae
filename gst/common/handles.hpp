// Owning pointers to GStreamer's reference-counted types.
#pragma once

#include <gst/gst.h>

#include <memory>

namespace kfft::gst {

template <auto Release>
struct released_by {
    template <class T>
    void operator()(T* object) const {
        Release(object);
    }
};

struct mini_object_release {
    void operator()(void* object) const { gst_mini_object_unref(static_cast<GstMiniObject*>(object)); }
};

using buffer_ptr = std::unique_ptr<GstBuffer, mini_object_release>;
using caps_ptr = std::unique_ptr<GstCaps, mini_object_release>;
using event_ptr = std::unique_ptr<GstEvent, mini_object_release>;
using bytes_ptr = std::unique_ptr<GBytes, released_by<g_bytes_unref>>;
using text_ptr = std::unique_ptr<gchar, released_by<g_free>>;
template <class T>
using object_ptr = std::unique_ptr<T, released_by<gst_object_unref>>;

}  // namespace kfft::gst
