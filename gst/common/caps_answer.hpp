#pragma once

#include "gst/common/handles.hpp"

namespace kfft::gst {

/// The answer to upstream's question of what it should send. An element that can convert gets only the `wanted` caps,
/// or it would rather not convert. One that cannot is let in with the `tolerated` ones, and then gets an error of ours
/// that says what is wrong, where a refused link would say nothing.
[[nodiscard]] inline caps_ptr wanted_or_tolerated(caps_ptr wanted, caps_ptr tolerated, GstCaps* filter) {
    if (filter == nullptr)
        return caps_ptr(gst_caps_merge(wanted.release(), tolerated.release()));
    GstCaps* answer = gst_caps_can_intersect(filter, wanted.get()) ? wanted.get() : tolerated.get();
    return caps_ptr(gst_caps_intersect_full(filter, answer, GST_CAPS_INTERSECT_FIRST));
}

}  // namespace kfft::gst
