#include "gst/common/stream_driver.hpp"

#include "gst/common/timestamp_judge.hpp"

#include <algorithm>
#include <exception>
#include <utility>

namespace kfft::gst {
namespace {

/// In a loop, a sink that has had nothing after this much input prerolls on a gap.
constexpr GstClockTime longest_preroll = GST_SECOND;

GstClockTime end_of_gap(GstEvent* gap) {
    GstClockTime start = 0;
    GstClockTime duration = 0;
    gst_event_parse_gap(gap, &start, &duration);
    return GST_CLOCK_TIME_IS_VALID(duration) ? start + duration : start;
}

void add_latency(GstQuery* query, GstClockTime latency) {
    gboolean live = FALSE;
    GstClockTime least = 0;
    GstClockTime most = 0;
    gst_query_parse_latency(query, &live, &least, &most);
    gst_query_set_latency(query, live, least + latency, GST_CLOCK_TIME_IS_VALID(most) ? most + latency : most);
}

}  // namespace

stream_driver::stream_driver(GstBaseTransform* base, role kind) : base_(base), out_(base), role_(kind) {
    if (kind == role::passthrough) {
        gst_base_transform_set_passthrough(base, TRUE);
        gst_base_transform_set_gap_aware(base, TRUE);
    }
}

template <class Work>
GstFlowReturn stream_driver::run(Work work) {
    const GstFlowReturn own = guarded(element(), work);
    if (own != GST_FLOW_OK || !out_.is_open())
        stage_->flush();
    const GstFlowReturn pushed = out_.take_flow();
    if (stage_->take_move())
        publish();
    post_warnings();
    return own != GST_FLOW_OK ? own : pushed;
}

bool stream_driver::configure(const stage_setup& setup, stage_maker maker) {
    bool adapted = false;
    GstClockTime expected = GST_CLOCK_TIME_NONE;
    if (stage_) {
        std::exception_ptr refusal;
        const GstFlowReturn flow = run([&] {
            stage_->catch_up();
            // What downstream no longer takes would still be pending.
            if (!out_.is_open())
                stage_->flush();
            try {
                adapted = maker == maker_ && stage_->adapt(setup);
            } catch (const settings_error&) {
                refusal = std::current_exception();
                return;
            }
            if (!adapted)
                stage_->end();
        });
        if (refusal)
            std::rethrow_exception(refusal);
        if (flow == GST_FLOW_ERROR)
            return false;
        expected = stage_->expected_time();
    }
    if (!adapted) {
        // The old stage goes first, so that the two never share the memory limit.
        stage_.reset();
        maker_ = nullptr;
        if (maker == nullptr)
            return true;
        stage_ = maker(setup, out_);
        stage_->expect_time(expected);
        maker_ = maker;
        out_.mark_discont();
    }
    GST_INFO_OBJECT(base_, "%s stage from %" GST_PTR_FORMAT " to %" GST_PTR_FORMAT, adapted ? "adapted the" : "a new",
                    static_cast<const void*>(setup.input), static_cast<const void*>(setup.output));
    announce();
    return true;
}

/// Tells the application what the stage has settled on.
void stream_driver::announce() {
    const GstClockTime latency = stage_->latency();
    GST_INFO_OBJECT(base_, "backend %s, output buffers of %zu bytes, latency %" GST_TIME_FORMAT,
                    stage_->active_backend().c_str(), stage_->buffer_size(), GST_TIME_ARGS(latency));
    publish();
    post_warnings();
}

void stream_driver::publish() {
    properties.publish(G_OBJECT(base_), stage_->active_backend(), stage_->frequencies());
    if (const GstClockTime latency = stage_->latency(); latency_.exchange(latency) != latency)
        gst_element_post_message(element(), gst_message_new_latency(GST_OBJECT(base_)));
}

void stream_driver::post_warnings() {
    while (const auto warning = stage_->warnings.take()) {
        // It may tell of a fall back to another backend.
        publish();
        post_warning(element(), warning);
    }
}

gboolean stream_driver::decide_allocation(GstQuery* query) {
    if (!stage_)
        return FALSE;
    out_.prepare_allocation(query, stage_->buffer_size());
    stage_->decide_allocation(query);
    return base_class().decide_allocation(base_, query);
}

void stream_driver::propose_for_stage(GstQuery* query) {
    if (stage_)
        stage_->propose_allocation(query);
}

GstFlowReturn stream_driver::submit_input_buffer(gboolean is_discont, GstBuffer* buffer) {
    buffer_ptr input(buffer);
    const GstFlowReturn flow = prepare_for(buffer);
    return flow == GST_FLOW_OK ? base_class().submit_input_buffer(base_, is_discont, input.release()) : flow;
}

/// Stages push their buffers themselves, so that draining takes the same path.
GstFlowReturn stream_driver::generate_output(GstBuffer** output) {
    *output = nullptr;
    const buffer_ptr input(std::exchange(base_->queued_buf, nullptr));
    if (!input)
        return GST_FLOW_OK;
    if (!stage_)
        return GST_FLOW_NOT_NEGOTIATED;
    out_.note_input(input.get());
    const GstFlowReturn flow = process(input.get());
    if (flow == GST_FLOW_OK && (out_.segment().flags & GST_SEGMENT_FLAG_SEGMENT) != 0 && !out_.has_prerolled())
        preroll_before_segment_done(input.get());
    return flow;
}

GstFlowReturn stream_driver::inspect(GstBuffer* buffer) {
    const GstFlowReturn flow = prepare_for(buffer);
    return flow == GST_FLOW_OK && stage_ ? process(buffer) : flow;
}

GstFlowReturn stream_driver::prepare_for(const GstBuffer* input) {
    sync_controls(input);
    if (apply_properties())
        return GST_FLOW_OK;
    return GST_PAD_IS_FLUSHING(base_->srcpad) ? GST_FLOW_FLUSHING : GST_FLOW_NOT_NEGOTIATED;
}

GstFlowReturn stream_driver::process(GstBuffer* input) {
    return out_.is_open() ? run([&] { stage_->process(input); }) : out_.take_flow();
}

void stream_driver::sync_controls(const GstBuffer* input) {
    if (!gst_object_has_active_control_bindings(GST_OBJECT(base_)))
        return;
    // Audio's own count goes before its timestamps, which may be missing or wrong.
    GstClockTime time = stage_ ? stage_->expected_time() : GST_CLOCK_TIME_NONE;
    if (GST_BUFFER_PTS_IS_VALID(input) &&
        (!GST_CLOCK_TIME_IS_VALID(time) || GST_BUFFER_IS_DISCONT(input) || out_.segment().rate < 0))
        time = input->pts;
    const GstSegment& segment = out_.segment();
    time = GST_CLOCK_TIME_IS_VALID(time) ? std::max(time, segment.start) : segment.start;
    if (const GstClockTime place = gst_segment_to_stream_time(&segment, GST_FORMAT_TIME, time);
        GST_CLOCK_TIME_IS_VALID(place))
        gst_object_sync_values(GST_OBJECT(base_), place);
}

/// An application that loops answers SEGMENT_DONE with a seek that does not flush, and that seek waits for this thread.
/// If our first buffer came only after that message, it would wait in the sink for a state change that the seek
/// blocks.
void stream_driver::preroll_before_segment_done(const GstBuffer* input) {
    const GstSegment& segment = out_.segment();
    GstClockTime reached = stage_->expected_time();
    const GstClockTime duration = GST_BUFFER_DURATION_IS_VALID(input) ? input->duration : 0;
    if (GST_BUFFER_PTS_IS_VALID(input) && (!GST_CLOCK_TIME_IS_VALID(reached) || reached < input->pts + duration))
        reached = input->pts + duration;
    if (!GST_CLOCK_TIME_IS_VALID(reached))
        return;

    bool is_due = false;
    if (segment.rate > 0) {
        gint64 length = -1;
        gst_pad_peer_query_duration(base_->sinkpad, GST_FORMAT_TIME, &length);
        const GstClockTime end = std::min({segment.stop, GstClockTime(length), segment.start + longest_preroll});
        is_due = reached + latency_ + jitter >= end;
    } else {
        is_due = reached <= segment.start + duration + jitter || reached + longest_preroll <= segment.stop;
    }
    if (is_due)
        out_.preroll_with_gap();
}

void stream_driver::call_for_event(void (stage::*method)()) {
    // No upstream element sees the flow of what an event pushed, so a failure that nobody reports is reported here.
    if (stage_ && run([&] { (*stage_.*method)(); }) == GST_FLOW_NOT_NEGOTIATED)
        GST_ELEMENT_FLOW_ERROR(base_, GST_FLOW_NOT_NEGOTIATED);
}

void stream_driver::expect_time(GstClockTime time) {
    if (stage_)
        stage_->expect_time(time);
}

gboolean stream_driver::sink_event(GstEvent* incoming) {
    event_ptr event(incoming);
    const GstEventType type = GST_EVENT_TYPE(incoming);
    if ((gst_event_type_get_flags(type) & GST_EVENT_TYPE_SERIALIZED) != 0 && type != GST_EVENT_FLUSH_STOP)
        call_for_event(&stage::catch_up);
    switch (GST_EVENT_TYPE(incoming)) {
    case GST_EVENT_SEGMENT: return start_segment(std::move(event));
    case GST_EVENT_STREAM_START:
        call_for_event(&stage::drain);
        out_.start_stream();
        break;
    case GST_EVENT_GAP:
        call_for_event(&stage::drain);
        if (event = ring_into(std::move(event)); !event)
            return TRUE;
        expect_time(end_of_gap(event.get()));
        break;
    case GST_EVENT_EOS:
    case GST_EVENT_SEGMENT_DONE:
        if (stage_ && apply_properties() && (role_ == role::passthrough || gst_base_transform_reconfigure(base_)))
            call_for_event(type == GST_EVENT_EOS ? &stage::end : &stage::end_segment);
        break;
    case GST_EVENT_FLUSH_STOP:
        if (stage_)
            stage_->flush();
        expect_time(GST_CLOCK_TIME_NONE);
        out_.flush();
        forget_errors(element());
        break;
    default: break;
    }
    return base_class().sink_event(base_, event.release());
}

event_ptr stream_driver::ring_into(event_ptr gap) {
    GstClockTime start = 0;
    gst_event_parse_gap(gap.get(), &start, nullptr);
    const GstClockTime end = end_of_gap(gap.get());
    const GstClockTime covered = stage_ ? std::min(end - start, stage_->ringing()) : 0;
    if (covered == 0)
        return gap;
    const buffer_ptr silence(gst_buffer_new());
    GST_BUFFER_FLAG_SET(silence.get(), GST_BUFFER_FLAG_GAP);
    silence->pts = start;
    silence->duration = covered;
    process(silence.get());
    return event_ptr(start + covered < end ? gst_event_new_gap(start + covered, end - start - covered) : nullptr);
}

gboolean stream_driver::start_segment(event_ptr event) {
    if (const GstSegment segment = time_segment_of(event.get()); !gst_segment_is_equal(&segment, &out_.segment())) {
        call_for_event(&stage::drain);
        expect_time(GST_CLOCK_TIME_NONE);
    }
    out_.take_segment(event.get());
    if (role_ == role::passthrough)
        return base_class().sink_event(base_, event.release());
    gst_event_copy_segment(event.get(), &base_->segment);
    base_->have_segment = TRUE;
    return out_.send_segment(gst_event_get_seqnum(event.get()), stage_ && stage_->reaches_segment_stop());
}

gboolean stream_driver::query(GstPadDirection direction, GstQuery* query) {
    if (direction == GST_PAD_SRC && GST_QUERY_TYPE(query) == GST_QUERY_SCHEDULING) {
        // A stage needs its input in order, so downstream cannot pull.
        gst_query_set_scheduling(query, GstSchedulingFlags{}, 1, -1, 0);
        gst_query_add_scheduling_mode(query, GST_PAD_MODE_PUSH);
        return TRUE;
    }
    if (direction == GST_PAD_SINK && (gst_query_type_get_flags(GST_QUERY_TYPE(query)) & GST_QUERY_TYPE_SERIALIZED) != 0)
        call_for_event(&stage::catch_up);
    const gboolean answered = base_class().query(base_, direction, query);
    if (answered && direction == GST_PAD_SRC && GST_QUERY_TYPE(query) == GST_QUERY_LATENCY)
        add_latency(query, latency_);
    return answered;
}

gboolean stream_driver::stop() {
    stage_.reset();
    maker_ = nullptr;
    out_.stop();
    latency_ = 0;
    return TRUE;
}

}  // namespace kfft::gst
