#pragma once

#include "gst/common/handles.hpp"
#include "gst/common/metas.hpp"

#include <kfft/error.hpp>
#include <kfft/picture.hpp>

#include <gst/base/gstbasetransform.h>

#include <atomic>
#include <functional>
#include <mutex>
#include <set>
#include <string>
#include <utility>

namespace kfft::gst {

/// The source side of an element: pool, segment, flow, discontinuities and lateness. Used on the streaming thread, but
/// for note_qos(), last_map() and the function that interruption() gives.
class outlet {
public:
    explicit outlet(GstBaseTransform* element);

    /// False once downstream has refused a buffer or a flush has interrupted the work. Loops should then stop. Having
    /// no peer does not close the outlet, since one may return.
    [[nodiscard]] bool is_open() const {
        const GstFlowReturn flow = flow_;
        return flow == GST_FLOW_OK || flow == GST_FLOW_NOT_LINKED;
    }
    /// For the engine's long work: says true, and closes the outlet, once the pad is flushing or stopped. It borrows
    /// the outlet, and takes a lock, so it is for asking now and then.
    [[nodiscard]] std::function<bool()> interruption();
    /// The flow to give upstream. It opens the outlet again, but EOS holds until a flush or another segment or stream.
    [[nodiscard]] GstFlowReturn take_flow();

    /// Makes sure that an allocation query has a pool for buffers of this size, before the base class configures it.
    void prepare_allocation(GstQuery* query, std::size_t size);
    /// Null if the outlet is closed, or closes now.
    [[nodiscard]] buffer_ptr acquire();
    /// Keeps the metas of an input for the buffers that are made of it.
    void note_input(GstBuffer* input) { metas_.note(input); }
    /// Drops the buffer if the outlet is closed.
    void push(buffer_ptr buffer);
    void mark_discont() { discont_ = true; }
    /// Gives and clears that mark, for a stage whose next buffer is not the one that follows the break.
    [[nodiscard]] bool take_discont() { return std::exchange(discont_, false); }
    [[nodiscard]] GstPad* pad() const { return element_->srcpad; }
    [[nodiscard]] GstElement* element() const { return GST_ELEMENT_CAST(element_); }

    /// Whether a sink has had a buffer or a gap to preroll on since the last flush.
    [[nodiscard]] bool has_prerolled() const { return pushed_ != 0 || has_sent_gap_; }
    void preroll_with_gap();
    /// Posts a warning unless it has been posted since the element started.
    void warn_once(const std::string& text, source_place place = source_place());

    void start_stream();
    void take_segment(const GstEvent* incoming);
    /// Sends segment(). With `include_stop`, a buffer at its very end reaches the sink.
    bool send_segment(guint32 seqnum, bool include_stop);
    /// The incoming segment, in time.
    [[nodiscard]] const GstSegment& segment() const { return segment_; }
    /// False for a file source, which counts in bytes. What times its buffers have then mean nothing.
    [[nodiscard]] bool is_input_timed() const { return is_input_timed_; }
    /// The time, or the last one that a sink would still take.
    [[nodiscard]] GstClockTime within_segment(GstClockTime time) const;
    /// The timestamp for the next result whose time is counted from samples. Going forward it is above the last one:
    /// after a step back, results come at up to twice their pace until they are on time again.
    [[nodiscard]] GstClockTime rising_time(GstClockTime time, GstClockTime duration);

    /// A stage tells of a picture before it pushes it, since a paused sink holds the push.
    void note_picture(picture_map map);
    [[nodiscard]] picture_map last_map() const;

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
    bool has_sent_gap_ = false;
    meta_queue metas_;
    std::set<std::string> warnings_;
    bool is_input_timed_ = true;
    std::atomic<GstFlowReturn> flow_ = GST_FLOW_OK;
    /// The last of rising_time(), and whether it was later than asked for.
    GstClockTime last_time_ = GST_CLOCK_TIME_NONE;
    bool is_delayed_ = false;
    std::atomic<GstClockTime> earliest_ = 0;
    std::atomic<double> proportion_ = 1;
    guint64 pushed_ = 0;
    guint64 dropped_ = 0;
    mutable std::mutex map_mutex_;
    picture_map map_;
};

/// The segment of an event if it is in time, else one in time that starts at 0.
[[nodiscard]] GstSegment time_segment_of(const GstEvent* event);

}  // namespace kfft::gst
