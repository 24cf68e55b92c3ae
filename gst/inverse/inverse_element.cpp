#include "gst/common/element_type.hpp"
#include "gst/common/numbers_caps.hpp"
#include "gst/elements.hpp"
#include "gst/inverse/inverse_stage.hpp"

#include <kfft/error.hpp>

#include <utility>

namespace kfft::gst {
namespace {

/// No field is asked for, so that wrong numbers reach origin_of(), which can say what is wrong with them.
caps_ptr inverse_sink_caps() {
    return caps_ptr(gst_caps_new_empty_simple(numbers_media_type));
}

/// kfftinverse: keeps the stage that suits the input caps, and tells it of the stream's events.
class inverse_element {
public:
    static constexpr const char* type_name = "GstKfftInverse";
    static constexpr std::array property_groups{option_group::backend};

    explicit inverse_element(GstBaseTransform* base) : base_(base), out_(base) {}

    static void describe(GstBaseTransformClass* type) {
        gst_element_class_set_static_metadata(
            GST_ELEMENT_CLASS(type), "Inverse spectrum", "Filter/Converter/Audio/Video",
            "Turns complex spectra back into audio or grey video", "The kfft authors");
        add_pad(type, GST_PAD_SINK, inverse_sink_caps());
        add_pad(type, GST_PAD_SRC, inverse_source_caps());

        using glue = element_type<inverse_element>;
        type->transform = never_transform;
        type->transform_caps = glue::call<&inverse_element::transform_caps, nullptr>;
        type->decide_allocation = glue::call<&inverse_element::decide_allocation, FALSE>;
        type->generate_output = glue::call<&inverse_element::generate_output, GST_FLOW_ERROR>;
        type->sink_event = glue::call<&inverse_element::sink_event, FALSE>;
        type->query = glue::call<&inverse_element::query, FALSE>;
        type->stop = glue::call<&inverse_element::stop, FALSE>;
    }

    void properties_changed() {}

    property_store properties;

private:
    GstCaps* transform_caps(GstPadDirection direction, GstCaps* caps, GstCaps* filter) {
        caps_ptr other = direction == GST_PAD_SRC ? inverse_sink_caps() : inverse_source_caps();
        try {
            if (direction == GST_PAD_SINK && gst_caps_is_fixed(caps))
                other = origin_of(caps).output;
        } catch (const error& failure) {
            // This may be only a question. If such caps come in earnest, the error is posted then.
            GST_DEBUG_OBJECT(base_, "%s", failure.what());
        }
        return filter != nullptr ? gst_caps_intersect(other.get(), filter) : other.release();
    }

    void take_caps(GstEvent* event) {
        GstCaps* caps = nullptr;
        gst_event_parse_caps(event, &caps);
        if (stage_ && gst_caps_is_equal(caps, input_.get()))
            return;
        drain();
        const GstClockTime expected = stage_ ? stage_->expected_time() : GST_CLOCK_TIME_NONE;
        // The old stage goes first, so that the two never share the memory limit.
        stage_.reset();

        numbers_origin origin = origin_of(caps);
        static_cast<void>(properties.take_change());
        const analysis_settings chosen = properties.snapshot().analysis;
        origin.analysis.backend = chosen.backend;
        origin.analysis.device = chosen.device;
        origin.analysis.n_threads = chosen.n_threads;
        stage_ = inverse_stage::make(origin, out_);
        stage_->expect_time(expected);
        input_.reset(gst_caps_ref(caps));
        publish_backend();
        if (const GstClockTime latency = stage_->latency(); latency_.exchange(latency) != latency)
            gst_element_post_message(GST_ELEMENT(base_), gst_message_new_latency(GST_OBJECT(base_)));
    }

    void publish_backend() { properties.publish(G_OBJECT(base_), stage_->transform().active_backend(), {}); }

    gboolean decide_allocation(GstQuery* query) {
        if (!stage_)
            return FALSE;
        out_.prepare_allocation(query, stage_->buffer_size());
        return base_class().decide_allocation(base_, query);
    }

    GstFlowReturn generate_output(GstBuffer** output) {
        const buffer_ptr input(std::exchange(base_->queued_buf, nullptr));
        *output = nullptr;
        if (!input || !stage_)
            return input ? GST_FLOW_NOT_NEGOTIATED : GST_FLOW_OK;
        return run_stage([&] {
            if (properties.take_change()) {
                stage_->transform().use_backend(properties.snapshot().analysis);
                publish_backend();
            }
            stage_->process(input.get(), in_time_ && GST_BUFFER_PTS_IS_VALID(input.get()));
        });
    }

    template <class Work>
    GstFlowReturn run_stage(Work work) {
        const GstFlowReturn flow = run_or_flush(base_, *stage_, out_, work);
        while (const auto warning = stage_->take_warning())
            post_warning(GST_ELEMENT(base_), warning);
        return flow;
    }

    void drain() {
        if (stage_)
            report_drain(base_, run_stage([&] { stage_->drain(); }));
    }

    void expect_time(GstClockTime time) {
        if (stage_)
            stage_->expect_time(time);
    }

    gboolean start_segment(GstEvent* event) {
        if (const GstSegment segment = time_segment_of(event); !gst_segment_is_equal(&segment, &out_.segment())) {
            drain();
            expect_time(GST_CLOCK_TIME_NONE);
        }
        base_->have_segment = TRUE;
        gst_event_copy_segment(event, &base_->segment);
        in_time_ = base_->segment.format == GST_FORMAT_TIME;
        return out_.send_segment(event, false);
    }

    gboolean sink_event(GstEvent* incoming) {
        event_ptr event(incoming);
        const GstEventType type = GST_EVENT_TYPE(incoming);
        if (type == GST_EVENT_SEGMENT)
            return start_segment(incoming);
        if (type == GST_EVENT_CAPS)
            take_caps(incoming);
        if (type == GST_EVENT_STREAM_START || type == GST_EVENT_GAP || type == GST_EVENT_SEGMENT_DONE ||
            type == GST_EVENT_EOS)
            drain();
        if (type == GST_EVENT_GAP)
            expect_time(end_of_gap(incoming));
        if (type == GST_EVENT_FLUSH_STOP) {
            if (stage_)
                stage_->flush();
            expect_time(GST_CLOCK_TIME_NONE);
            out_.flush();
            forget_errors(GST_ELEMENT(base_));
        }
        return base_class().sink_event(base_, event.release());
    }

    gboolean query(GstPadDirection direction, GstQuery* query) {
        return answer_query(base_, direction, query, latency_);
    }

    gboolean stop() {
        stage_.reset();
        out_.stop();
        latency_ = 0;
        return TRUE;
    }

    GstBaseTransform* base_;
    std::atomic<GstClockTime> latency_ = 0;

    // The rest belongs to the streaming thread.
    outlet out_;
    caps_ptr input_;
    std::unique_ptr<inverse_stage> stage_;
    /// A file source counts in bytes, and what times its buffers have mean nothing.
    bool in_time_ = true;
};

}  // namespace

GType inverse_type() {
    return element_type<inverse_element>::get();
}

}  // namespace kfft::gst
