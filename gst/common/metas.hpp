// What is known of an input buffer or stream, and still holds for its spectrum.
#pragma once

#include "gst/common/handles.hpp"

#include <deque>

namespace kfft::gst {

/// Whether a meta depends on neither the content, the geometry nor the memory of its buffer.
[[nodiscard]] bool is_carried_over(const GstMeta* meta);

/// Copies the metas that still hold for filtered sound. For a buffer that `is_shifted` in time, it leaves out those
/// that a meta_queue carries over.
void copy_sound_metas(GstBuffer* from, GstBuffer* to, bool is_shifted);

/// The event, less any image-orientation tag: a sink would lay a chart on its side.
[[nodiscard]] event_ptr without_orientation(event_ptr event);

/// Keeps the metas of input buffers for the output buffers that overlap them in time. One thread at a time.
class meta_queue {
public:
    void note(GstBuffer* input);
    /// Adds one meta of each kind, from the earliest input that has it. A reference timestamp moves with the buffer's
    /// own. Going `forward`, what lies before this output is then forgotten.
    void attach(GstBuffer* output, bool forward);
    void clear() { inputs_.clear(); }

private:
    struct entry {
        GstClockTime time;
        /// An empty buffer, so that the input's memory is not held. Null if the input had no such metas.
        buffer_ptr metas;
    };

    std::deque<entry> inputs_;
};

}  // namespace kfft::gst
