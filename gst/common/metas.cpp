#include "gst/common/metas.hpp"

#include <algorithm>
#include <array>
#include <string_view>
#include <vector>

namespace kfft::gst {
namespace {

/// An overview's one picture spans any number of inputs.
constexpr std::size_t most_inputs = 2048;

/// These describe content or memory, but in some versions of GStreamer have no tag that says so.
constexpr std::array<std::string_view, 5> untagged{"GstParentBufferMetaAPI", "GstGLSyncMetaAPI", "GstProtectionMetaAPI",
                                                   "GstVideoOverlayCompositionMetaAPI", "GstAnalyticsRelationMetaAPI"};

/// What a filter of sound leaves as it is.
constexpr std::array<std::string_view, 3> unfiltered_tags{"audio", "channels", "rate"};

void copy_meta(GstBuffer* to, GstMeta* meta, GstBuffer* from) {
    GstMetaTransformCopy whole{FALSE, 0, gsize(-1)};
    meta->info->transform_func(to, meta, from, _gst_meta_transform_copy, &whole);
}

void add_missing_kinds(GstBuffer* output, GstBuffer* metas, GstClockTime input_time) {
    std::vector<GstMeta*> missing;
    for (gpointer place = nullptr; GstMeta* meta = gst_buffer_iterate_meta(metas, &place);)
        if (gst_buffer_get_meta(output, meta->info->api) == nullptr)
            missing.push_back(meta);
    const bool is_timed = GST_CLOCK_TIME_IS_VALID(input_time) && GST_BUFFER_PTS_IS_VALID(output);
    for (GstMeta* meta : missing) {
        if (meta->info->api != GST_REFERENCE_TIMESTAMP_META_API_TYPE || !is_timed || input_time == output->pts) {
            copy_meta(output, meta, metas);
            continue;
        }
        const auto* reference = reinterpret_cast<GstReferenceTimestampMeta*>(meta);
        const GstClockTime moved = std::max(reference->timestamp + output->pts, input_time) - input_time;
        gst_buffer_add_reference_timestamp_meta(output, reference->reference, moved,
                                                GST_CLOCK_TIME_IS_VALID(reference->duration) ? output->duration
                                                                                             : GST_CLOCK_TIME_NONE);
    }
}

}  // namespace

bool is_carried_over(const GstMeta* meta) {
    const gchar* const* tags = gst_meta_api_type_get_tags(meta->info->api);
    return (tags == nullptr || tags[0] == nullptr) && meta->info->transform_func != nullptr &&
           std::find(untagged.begin(), untagged.end(), g_type_name(meta->info->api)) == untagged.end();
}

void copy_sound_metas(GstBuffer* from, GstBuffer* to, bool is_shifted) {
    for (gpointer place = nullptr; GstMeta* meta = gst_buffer_iterate_meta(from, &place);) {
        const gchar* const* tags = gst_meta_api_type_get_tags(meta->info->api);
        bool holds = tags != nullptr && tags[0] != nullptr && meta->info->transform_func != nullptr;
        for (; holds && *tags != nullptr; ++tags)
            holds = std::ranges::count(unfiltered_tags, *tags) != 0;
        if (holds || (!is_shifted && is_carried_over(meta)))
            copy_meta(to, meta, from);
    }
}

event_ptr without_orientation(event_ptr event) {
    if (GST_EVENT_TYPE(event.get()) != GST_EVENT_TAG)
        return event;
    GstTagList* tags = nullptr;
    gst_event_parse_tag(event.get(), &tags);
    if (gst_tag_list_get_tag_size(tags, GST_TAG_IMAGE_ORIENTATION) == 0)
        return event;
    tags = gst_tag_list_copy(tags);
    gst_tag_list_remove_tag(tags, GST_TAG_IMAGE_ORIENTATION);
    event_ptr upright(gst_event_new_tag(tags));
    gst_event_set_seqnum(upright.get(), gst_event_get_seqnum(event.get()));
    return upright;
}

void meta_queue::note(GstBuffer* input) {
    buffer_ptr metas;
    for (gpointer place = nullptr; GstMeta* meta = gst_buffer_iterate_meta(input, &place);) {
        if (!is_carried_over(meta))
            continue;
        if (!metas)
            metas.reset(gst_buffer_new());
        copy_meta(metas.get(), meta, input);
    }
    // Of a row of inputs without metas, the first is enough to say where the earlier ones end.
    if (!metas && (inputs_.empty() || !inputs_.back().metas))
        return;
    if (inputs_.size() == most_inputs)
        inputs_.pop_front();
    inputs_.push_back({input->pts, std::move(metas)});
}

void meta_queue::attach(GstBuffer* output, bool forward) {
    if (inputs_.empty())
        return;
    if (!GST_BUFFER_PTS_IS_VALID(output)) {
        // Only video frames go unstamped, and they come out in the order that they went in.
        while (inputs_.size() > 1 && !inputs_.front().metas)
            inputs_.pop_front();
        if (inputs_.front().metas)
            add_missing_kinds(output, inputs_.front().metas.get(), GST_CLOCK_TIME_NONE);
        inputs_.pop_front();
        return;
    }

    // The input in which the output starts. One without a timestamp counts only while it is the newest.
    auto first = inputs_.end();
    for (auto each = inputs_.begin(); each != inputs_.end(); ++each)
        if (each->time <= output->pts && (first == inputs_.end() || each->time >= first->time))
            first = each;
    if (!GST_CLOCK_TIME_IS_VALID(inputs_.back().time))
        first = inputs_.end() - 1;
    if (first != inputs_.end() && first->metas)
        add_missing_kinds(output, first->metas.get(), first->time);

    // Video frames whose rounded durations overlap a little do not share their metas.
    const GstClockTime span = GST_BUFFER_DURATION_IS_VALID(output) ? output->duration : 0;
    for (const entry& each : inputs_)
        if (each.metas && each.time > output->pts &&
            each.time - output->pts < span - std::min<GstClockTime>(span / 16, GST_MSECOND))
            add_missing_kinds(output, each.metas.get(), each.time);
    if (forward && first != inputs_.end())
        inputs_.erase(inputs_.begin(), first);
}

}  // namespace kfft::gst
