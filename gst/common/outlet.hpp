#pragma once

#include "gst/common/handles.hpp"

#include <gst/base/gstbasetransform.h>

#include <atomic>
#include <utility>

namespace kfft::gst {

/// The source side of an element that makes its own buffers: pool, segment, discontinuities and lateness. Used on the
/// streaming thread, but for note_qos(). What downstream refuses throws flow_stop.
class outlet {
public:
    explicit outlet(GstBaseTransform* element);

    /// Makes sure that an allocation query has a pool for buffers of this size, before the base class configures it.
    void prepare_allocation(GstQuery* query, std::size_t size);
    [[nodiscard]] buffer_ptr acquire();
    void push(buffer_ptr buffer);
    void mark_discont() { discont_ = true; }
    [[nodiscard]] GstPad* pad() const { return element_->srcpad; }
    /// NOT_LINKED, once, if the last buffer met no peer. The work goes on, since a peer may return.
    [[nodiscard]] GstFlowReturn take_flow() { return std::exchange(flow_, GST_FLOW_OK); }

    /// Sends a segment in time for an incoming one. With `include_stop`, a buffer at its very end reaches the sink.
    bool send_segment(const GstEvent* incoming, bool include_stop);
    /// The incoming segment, in time.
    [[nodiscard]] const GstSegment& segment() const { return segment_; }
    /// The time, or the last one that a sink would still take.
    [[nodiscard]] GstClockTime within_segment(GstClockTime time) const;

    void note_qos(GstEvent* event);
    /// Whether a picture would reach the sink too late to be shown. If so, it is reported as dropped.
    [[nodiscard]] bool skips_late(GstClockTime time, GstClockTime duration);

    void flush();
    /// Lets go of the pool too.
    void stop();

private:
    GstBaseTransform* element_;
    object_ptr<GstBufferPool> pool_;
    GstSegment segment_{};
    GstClockTime sent_stop_ = GST_CLOCK_TIME_NONE;
    bool discont_ = true;
    GstFlowReturn flow_ = GST_FLOW_OK;
    std::atomic<GstClockTime> earliest_ = 0;
    std::atomic<double> proportion_ = 1;
    guint64 pushed_ = 0;
    guint64 dropped_ = 0;
};

/// The segment of an event if it is in time, else one in time that starts at 0.
[[nodiscard]] GstSegment time_segment_of(const GstEvent* event);

}  // namespace kfft::gst
