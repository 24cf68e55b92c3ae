#include "gst/common/outlet.hpp"

#include "gst/common/fallible_memory.hpp"
#include "gst/common/numbers_caps.hpp"
#include "gst/common/report.hpp"

#include <kfft/error.hpp>

#include <gst/video/video.h>

#include <algorithm>
#include <new>
#include <utility>

namespace kfft::gst {
namespace {

constexpr std::size_t small_buffer = 1 << 20;
/// Between delayed timestamps: enough for any muxer's time base to tell them apart.
constexpr GstClockTime longest_delayed_step = 20 * GST_MSECOND;

/// Replaces the allocator that aborts when memory runs out. A special pool or allocator of downstream's is left alone.
void prepare_allocator(GstQuery* query) {
    GstBufferPool* first = nullptr;
    gst_query_parse_nth_allocation_pool(query, 0, &first, nullptr, nullptr, nullptr);
    if (const object_ptr<GstBufferPool> pool(first); pool && G_OBJECT_TYPE(first) != GST_TYPE_VIDEO_BUFFER_POOL)
        return;
    GstAllocator* named = nullptr;
    GstAllocationParams params;
    gst_allocation_params_init(&params);
    if (gst_query_get_n_allocation_params(query) == 0)
        gst_query_add_allocation_param(query, nullptr, &params);
    gst_query_parse_nth_allocation_param(query, 0, &named, &params);
    const object_ptr<GstAllocator> offered(named);
    if (!offered || g_strcmp0(offered->mem_type, GST_ALLOCATOR_SYSMEM) == 0)
        gst_query_set_nth_allocation_param(query, 0, fallible_allocator(), &params);
}

void prepare_video_pool(GstQuery* query, GstCaps* caps, guint needed) {
    GstBufferPool* offered = nullptr;
    guint size = 0;
    guint least = 0;
    guint most = 0;
    if (gst_query_get_n_allocation_pools(query) == 0)
        gst_query_add_allocation_pool(query, nullptr, 0, 0, 0);
    gst_query_parse_nth_allocation_pool(query, 0, &offered, &size, &least, &most);
    const object_ptr<GstBufferPool> pool(offered != nullptr ? offered : gst_video_buffer_pool_new());
    size = std::max(size, needed);
    if (gst_query_find_allocation_meta(query, GST_VIDEO_META_API_TYPE, nullptr)) {
        GstStructure* config = gst_buffer_pool_get_config(pool.get());
        gst_buffer_pool_config_set_params(config, caps, size, least, most);
        gst_buffer_pool_config_add_option(config, GST_BUFFER_POOL_OPTION_VIDEO_META);
        gst_buffer_pool_set_config(pool.get(), config);
    }
    gst_query_set_nth_allocation_pool(query, 0, pool.get(), size, least, most);
}

void prepare_plain_pool(GstQuery* query, guint size) {
    while (gst_query_get_n_allocation_pools(query) > 0)
        gst_query_remove_nth_allocation_pool(query, 0);
    // A pool that runs empty makes two system calls a buffer, which cost as much as a transform.
    gst_query_add_allocation_pool(query, nullptr, size, size <= small_buffer ? 2 : 0, 0);
}

}  // namespace

GstSegment time_segment_of(const GstEvent* event) {
    GstSegment segment;
    gst_event_copy_segment(const_cast<GstEvent*>(event), &segment);
    if (segment.format != GST_FORMAT_TIME)
        gst_segment_init(&segment, GST_FORMAT_TIME);
    return segment;
}

outlet::outlet(GstBaseTransform* element) : element_(element) {
    flush();
}

void outlet::prepare_allocation(GstQuery* query, std::size_t size) {
    pool_.reset();
    GstCaps* caps = nullptr;
    gst_query_parse_allocation(query, &caps, nullptr);
    if (has_media_type(caps, "video/x-raw"))
        prepare_video_pool(query, caps, guint(size));
    else
        prepare_plain_pool(query, guint(size));
    prepare_allocator(query);
}

std::function<bool()> outlet::interruption() {
    return [this] {
        GST_OBJECT_LOCK(pad());
        if (GST_PAD_IS_FLUSHING(pad()))
            flow_ = GST_FLOW_FLUSHING;
        GST_OBJECT_UNLOCK(pad());
        return !is_open();
    };
}

GstFlowReturn outlet::take_flow() {
    const GstFlowReturn flow = flow_;
    // Some elements say EOS only once, and would take the padded scrap of whatever a decoder still sends.
    if (flow != GST_FLOW_OK && flow != GST_FLOW_EOS)
        flow_ = GST_FLOW_OK;
    return flow;
}

buffer_ptr outlet::acquire() {
    if (!is_open())
        return nullptr;
    if (!pool_) {
        object_ptr<GstBufferPool> pool(gst_base_transform_get_buffer_pool(element_));
        if (!pool) {
            flow_ = GST_FLOW_NOT_NEGOTIATED;
            return nullptr;
        }
        if (!gst_buffer_pool_set_active(pool.get(), TRUE))
            throw memory_error("the pool for output buffers cannot start; if memory is short, lower the picture size");
        pool_ = std::move(pool);
    }
    GstBuffer* buffer = nullptr;
    const GstFlowReturn flow = gst_buffer_pool_acquire_buffer(pool_.get(), &buffer, nullptr);
    if (flow == GST_FLOW_ERROR)
        throw std::bad_alloc();
    if (flow != GST_FLOW_OK)
        flow_ = flow;
    return buffer_ptr(buffer);
}

void outlet::push(buffer_ptr buffer) {
    if (!is_open())
        return;
    if (discont_)
        GST_BUFFER_FLAG_SET(buffer.get(), GST_BUFFER_FLAG_DISCONT);
    metas_.attach(buffer.get(), segment_.rate > 0);
    ++pushed_;
    const GstFlowReturn flow = gst_pad_push(element_->srcpad, buffer.release());
    flow_.store(flow, std::memory_order_relaxed);
    discont_ = flow != GST_FLOW_OK;
}

void outlet::preroll_with_gap() {
    has_sent_gap_ = true;
    const GstClockTime start =
        segment_.rate > 0 || !GST_CLOCK_TIME_IS_VALID(segment_.stop) ? segment_.start : segment_.stop - 1;
    GST_DEBUG_OBJECT(element_, "a gap lets the sink preroll before the segment is done");
    gst_pad_push_event(pad(), gst_event_new_gap(start, 0));
}

void outlet::warn_once(const std::string& text, source_place place) {
    if (warnings_.insert(text).second)
        post_warning(element(), text, place);
}

void outlet::start_stream() {
    flow_ = GST_FLOW_OK;
    last_time_ = GST_CLOCK_TIME_NONE;
}

void outlet::take_segment(const GstEvent* incoming) {
    const GstSegment* stated = nullptr;
    gst_event_parse_segment(const_cast<GstEvent*>(incoming), &stated);
    GST_DEBUG_OBJECT(element_, "%" GST_SEGMENT_FORMAT, static_cast<const void*>(stated));
    is_input_timed_ = stated->format == GST_FORMAT_TIME;
    const GstSegment next = time_segment_of(incoming);
    if (!gst_segment_is_equal(&next, &segment_))
        metas_.clear();
    segment_ = next;
    start_stream();
}

bool outlet::send_segment(guint32 seqnum, bool include_stop) {
    GstSegment outgoing = segment_;
    if (include_stop && GST_CLOCK_TIME_IS_VALID(outgoing.stop))
        ++outgoing.stop;
    sent_stop_ = outgoing.stop;
    GstEvent* event = gst_event_new_segment(&outgoing);
    gst_event_set_seqnum(event, seqnum);
    return gst_pad_push_event(element_->srcpad, event);
}

GstClockTime outlet::within_segment(GstClockTime time) const {
    return std::min(time, sent_stop_ - 1);
}

GstClockTime outlet::rising_time(GstClockTime time, GstClockTime duration) {
    if (segment_.rate > 0 && GST_CLOCK_TIME_IS_VALID(last_time_)) {
        const GstClockTime soonest = last_time_ + std::clamp<GstClockTime>(duration / 2, 1, longest_delayed_step);
        // A run that starts just where the last one put its final frame is not late.
        if (!is_delayed_ && time == last_time_)
            ++time;
        is_delayed_ = time < (is_delayed_ ? soonest : last_time_);
        if (is_delayed_)
            time = soonest;
    } else {
        is_delayed_ = false;
    }
    last_time_ = time;
    return within_segment(time);
}

void outlet::note_qos(GstEvent* event) {
    double proportion = 1;
    GstClockTimeDiff lateness = 0;
    GstClockTime time = 0;
    gst_event_parse_qos(event, nullptr, &proportion, &lateness, &time);
    proportion_ = proportion;
    // Twice the lateness, because the sink falls further behind while the next picture is on its way.
    const GstClockTimeDiff ahead =
        lateness > 0 ? lateness + std::min<GstClockTimeDiff>(lateness, GST_SECOND) : lateness;
    earliest_ = GST_CLOCK_TIME_IS_VALID(time) ? std::max<GstClockTimeDiff>(GstClockTimeDiff(time) + ahead, 0) : 0;
}

bool outlet::skips_late(GstClockTime time, GstClockTime duration) {
    const GstClockTime running = gst_segment_to_running_time(&segment_, GST_FORMAT_TIME, time);
    const GstClockTime earliest = earliest_;
    if (!GST_CLOCK_TIME_IS_VALID(running) || running + (GST_CLOCK_TIME_IS_VALID(duration) ? duration : 0) >= earliest ||
        !gst_base_transform_is_qos_enabled(element_))
        return false;
    GstMessage* message =
        gst_message_new_qos(GST_OBJECT(element_), FALSE, running,
                            gst_segment_to_stream_time(&segment_, GST_FORMAT_TIME, time), time, duration);
    gst_message_set_qos_values(message, GST_CLOCK_DIFF(running, earliest), proportion_, 1000000);
    gst_message_set_qos_stats(message, GST_FORMAT_BUFFERS, pushed_, ++dropped_);
    gst_element_post_message(GST_ELEMENT(element_), message);
    discont_ = true;
    return true;
}

void outlet::flush() {
    gst_segment_init(&segment_, GST_FORMAT_TIME);
    sent_stop_ = GST_CLOCK_TIME_NONE;
    start_stream();
    is_input_timed_ = discont_ = true;
    earliest_ = 0;
    pushed_ = dropped_ = 0;
    has_sent_gap_ = false;
    metas_.clear();
}

void outlet::note_picture(picture_map map) {
    const std::scoped_lock lock(map_mutex_);
    map_ = std::move(map);
}

picture_map outlet::last_map() const {
    const std::scoped_lock lock(map_mutex_);
    return map_;
}

void outlet::stop() {
    note_picture({});
    flush();
    pool_.reset();
    warnings_.clear();
}

}  // namespace kfft::gst
