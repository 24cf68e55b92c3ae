#include "gst/common/audio_format.hpp"
#include "gst/common/element_type.hpp"
#include "gst/common/numbers_caps.hpp"
#include "gst/elements.hpp"
#include "gst/spectrum/negotiation.hpp"
#include "gst/spectrum/stage.hpp"

#include <gst/video/video.h>

#include <utility>

namespace kfft::gst {
namespace {

using stage_maker = std::unique_ptr<stage> (*)(const stage_setup&, outlet&);

stage_maker maker_for(const GstCaps* input, const GstCaps* output) {
    const bool pictures = has_media_type(output, "video/x-raw");
    if (has_media_type(input, "audio/x-raw"))
        return pictures ? make_audio_pictures : make_audio_numbers;
    return pictures ? make_video_pictures : make_video_numbers;
}

/// kfftspectrum: negotiates, keeps the stage that suits the caps and properties, and tells it of the stream's events.
class spectrum_element {
public:
    static constexpr const char* type_name = "GstKfftSpectrum";
    static constexpr std::array property_groups{option_group::spectrum, option_group::audio, option_group::features,
                                                option_group::video,    option_group::view,  option_group::colours,
                                                option_group::backend};

    explicit spectrum_element(GstBaseTransform* base) : base_(base), out_(base) {
        gst_base_transform_set_qos_enabled(base, TRUE);
    }

    static void describe(GstBaseTransformClass* type) {
        gst_element_class_set_static_metadata(
            GST_ELEMENT_CLASS(type), "Spectrum analyser", "Filter/Analyzer/Audio/Video/Visualization",
            "Turns audio or video into its spectrum, as pictures or as numbers", "The kfft authors");
        add_pad(type, GST_PAD_SINK, spectrum_sink_caps());
        add_pad(type, GST_PAD_SRC, spectrum_source_caps());

        using self = spectrum_element;
        using glue = element_type<self>;
        type->transform_caps = glue::call<&self::transform_caps, nullptr>;
        type->fixate_caps = glue::call<&self::fixate_caps, nullptr>;
        type->accept_caps = glue::call<&self::accept_caps, FALSE>;
        type->set_caps = glue::call<&self::set_caps, FALSE>;
        type->decide_allocation = glue::call<&self::decide_allocation, FALSE>;
        type->propose_allocation = glue::call<&self::propose_allocation, FALSE>;
        type->submit_input_buffer = glue::call<&self::submit_input_buffer, GST_FLOW_ERROR>;
        type->generate_output = glue::call<&self::generate_output, GST_FLOW_ERROR>;
        type->transform = never_transform;
        type->sink_event = glue::call<&self::sink_event, FALSE>;
        type->src_event = glue::call<&self::src_event, FALSE>;
        type->query = glue::call<&self::query, FALSE>;
        type->stop = glue::call<&self::stop, FALSE>;
    }

    void properties_changed() {
        const unsigned rate = properties.snapshot().analysis.input_rate;
        if (asked_rate_.exchange(rate) != rate)
            gst_base_transform_reconfigure_sink(base_);
    }

    property_store properties;

private:
    [[nodiscard]] GstElement* element() const { return GST_ELEMENT_CAST(base_); }

    GstCaps* transform_caps(GstPadDirection direction, GstCaps* caps, GstCaps* filter) {
        const element_settings settings = properties.snapshot();
        caps_ptr other = direction == GST_PAD_SINK ? outputs_for(caps, settings) : inputs_for(caps, settings);
        if (filter == nullptr)
            return other.release();
        // Our order stays where a filter only lists what is possible, so that a preset keeps its container.
        return direction == GST_PAD_SINK ? gst_caps_intersect_full(other.get(), filter, GST_CAPS_INTERSECT_FIRST)
                                         : gst_caps_intersect_full(filter, other.get(), GST_CAPS_INTERSECT_FIRST);
    }

    GstCaps* fixate_caps(GstPadDirection, GstCaps* input, GstCaps* offered) {
        caps_ptr offers(offered);
        caps_ptr chosen(gst_caps_new_empty());
        guarded(element(), [&] {
            if (!gst_pad_is_linked(base_->srcpad))
                offers = outputs_for(input, settings_);
            chosen = choose_output(input, offers.get(), settings_);
        });
        return chosen.release();
    }

    /// Takes whatever the template does, so that a rate or size that cannot work gets an error that says so.
    gboolean accept_caps(GstPadDirection direction, GstCaps* caps) {
        const caps_ptr possible(
            gst_pad_get_pad_template_caps(direction == GST_PAD_SINK ? base_->sinkpad : base_->srcpad));
        return gst_caps_can_intersect(caps, possible.get());
    }

    gboolean set_caps(GstCaps* input, GstCaps* output) {
        const stage_setup setup{settings_, input, output};
        const stage_maker maker = maker_for(input, output);
        bool adapted = false;
        GstClockTime expected = GST_CLOCK_TIME_NONE;
        if (stage_) {
            const GstFlowReturn flow = run_stage([&] {
                adapted = maker == maker_ && stage_->adapt(setup);
                if (!adapted)
                    stage_->end();
            });
            if (flow == GST_FLOW_ERROR)
                return FALSE;
            expected = stage_->expected_time();
        }
        if (!adapted) {
            // The old stage goes first, so that the two never share the memory limit.
            stage_.reset();
            stage_ = maker(setup, out_);
            stage_->expect_time(expected);
            maker_ = maker;
            out_.mark_discont();
        }
        stale_ = false;
        output_.reset(gst_caps_ref(output));
        announce();
        return TRUE;
    }

    /// Tells the application what the stage has settled on.
    void announce() {
        properties.publish(G_OBJECT(base_), stage_->active_backend(), stage_->frequencies());
        post_warning(element(), stage_->take_warning());
        if (const GstClockTime latency = stage_->latency(); latency_.exchange(latency) != latency)
            gst_element_post_message(element(), gst_message_new_latency(GST_OBJECT(base_)));
        if (makes_pictures() && settings_.picture.legend && !render::can_draw_legend() &&
            !std::exchange(told_of_legend_, true))
            GST_WARNING_OBJECT(base_, "pictures have no legend, because kfft was built without Pango and Cairo");
    }

    gboolean decide_allocation(GstQuery* query) {
        if (!match_pads() || !stage_)
            return FALSE;
        out_.prepare_allocation(query, stage_->buffer_size());
        return base_class().decide_allocation(base_, query);
    }

    gboolean propose_allocation(GstQuery*, GstQuery* query) {
        GstCaps* caps = nullptr;
        gst_query_parse_allocation(query, &caps, nullptr);
        if (caps != nullptr && gst_caps_is_fixed(caps) && has_media_type(caps, "video/x-raw"))
            gst_query_add_allocation_meta(query, GST_VIDEO_META_API_TYPE, nullptr);
        return TRUE;
    }

    /// Takes on changed properties between buffers.
    bool apply_properties() {
        if (properties.take_change()) {
            element_settings changed = properties.snapshot();
            if (waits_for_rate(changed.analysis.input_rate))
                return true;
            const bool same_caps = changed.preset == settings_.preset &&
                                   changed.picture.view == settings_.picture.view &&
                                   (makes_pictures() || changed.analysis == settings_.analysis);
            if (!same_caps)
                gst_pad_mark_reconfigure(base_->srcpad);
            settings_ = std::move(changed);
            stale_ = true;
        }
        return !stale_ || (gst_base_transform_reconfigure(base_) && match_pads());
    }

    /// The base class skips set_caps() when the pads' caps stay the same. The stage may still be out of date, from a
    /// changed property or from a negotiation that a flush cut short.
    bool match_pads() {
        const caps_ptr input(gst_pad_get_current_caps(base_->sinkpad));
        const caps_ptr output(gst_pad_get_current_caps(base_->srcpad));
        const bool matches = !output || (stage_ && !stale_ && gst_caps_is_equal(output.get(), output_.get()));
        return matches || !input || set_caps(input.get(), output.get());
    }

    /// Buffers at the old rate may still be on their way when a preset asks for another.
    bool waits_for_rate(unsigned wanted) {
        const caps_ptr input(gst_pad_get_current_caps(base_->sinkpad));
        if (wanted == 0 || !stage_ || !input || !has_media_type(input.get(), "audio/x-raw") ||
            unsigned(audio_info_of(input.get()).rate) == wanted)
            return false;
        post_warning(element(), "the new properties apply once upstream delivers input-rate (" +
                                    std::to_string(wanted) + "), for which it needs an audioresample");
        return true;
    }

    GstFlowReturn submit_input_buffer(gboolean is_discont, GstBuffer* buffer) {
        buffer_ptr input(buffer);
        if (!apply_properties())
            return GST_PAD_IS_FLUSHING(base_->srcpad) ? GST_FLOW_FLUSHING : GST_FLOW_NOT_NEGOTIATED;
        return base_class().submit_input_buffer(base_, is_discont, input.release());
    }

    /// Stages push their buffers themselves, so that draining takes the same path.
    GstFlowReturn generate_output(GstBuffer** output) {
        *output = nullptr;
        const buffer_ptr input(std::exchange(base_->queued_buf, nullptr));
        if (!input)
            return GST_FLOW_OK;
        return stage_ ? run_stage([&] { stage_->process(input.get()); }) : GST_FLOW_NOT_NEGOTIATED;
    }

    template <class Work>
    GstFlowReturn run_stage(Work work) {
        const GstFlowReturn flow = run_or_flush(base_, *stage_, out_, work);
        if (const auto warning = stage_->take_warning()) {
            properties.publish(G_OBJECT(base_), stage_->active_backend(), stage_->frequencies());
            post_warning(element(), warning);
        }
        return flow;
    }

    void drain(void (stage::*how)()) {
        if (stage_)
            report_drain(base_, run_stage([&] { (*stage_.*how)(); }));
    }

    gboolean sink_event(GstEvent* incoming) {
        event_ptr event(incoming);
        switch (GST_EVENT_TYPE(incoming)) {
        case GST_EVENT_CAPS:
            // Always a fresh copy, because a change may be waiting for these very caps.
            static_cast<void>(properties.take_change());
            settings_ = properties.snapshot();
            stale_ = true;
            break;
        case GST_EVENT_SEGMENT: return start_segment(incoming);
        case GST_EVENT_STREAM_START: drain(&stage::drain); break;
        case GST_EVENT_GAP:
            drain(&stage::drain);
            if (stage_)
                stage_->expect_time(end_of_gap(incoming));
            break;
        case GST_EVENT_EOS:
        case GST_EVENT_SEGMENT_DONE:
            if (stage_ && apply_properties() && gst_base_transform_reconfigure(base_))
                drain(&stage::end);
            break;
        case GST_EVENT_FLUSH_STOP:
            if (stage_)
                stage_->flush();
            out_.flush();
            forget_errors(element());
            break;
        default: break;
        }
        return base_class().sink_event(base_, event.release());
    }

    gboolean start_segment(GstEvent* event) {
        const GstSegment segment = time_segment_of(event);
        if (stage_ && !gst_segment_is_equal(&segment, &out_.segment())) {
            drain(&stage::drain);
            stage_->expect_time(GST_CLOCK_TIME_NONE);
        }
        gst_event_copy_segment(event, &base_->segment);
        base_->have_segment = TRUE;
        return out_.send_segment(event, maker_ == make_audio_numbers);
    }

    /// The base class never hears of lateness, because it would drop audio before the analysis.
    gboolean src_event(GstEvent* event) {
        if (GST_EVENT_TYPE(event) != GST_EVENT_QOS)
            return base_class().src_event(base_, event);
        event_ptr qos(event);
        out_.note_qos(event);
        // A video decoder would drop frames, and numbers are never dropped.
        return !makes_pictures() || gst_pad_push_event(base_->sinkpad, qos.release());
    }

    gboolean query(GstPadDirection direction, GstQuery* query) {
        return answer_query(base_, direction, query, latency_);
    }

    gboolean stop() {
        stage_.reset();
        maker_ = nullptr;
        out_.stop();
        latency_ = 0;
        return TRUE;
    }

    [[nodiscard]] bool makes_pictures() const {
        const stage_maker maker = maker_;
        return maker == make_audio_pictures || maker == make_video_pictures;
    }

    GstBaseTransform* base_;
    std::atomic<unsigned> asked_rate_ = 0;
    std::atomic<GstClockTime> latency_ = 0;
    std::atomic<stage_maker> maker_ = nullptr;

    // The rest belongs to the streaming thread.
    outlet out_;
    element_settings settings_;
    /// Whether the stage has yet to see `settings_`.
    bool stale_ = false;
    std::unique_ptr<stage> stage_;
    /// What the stage makes.
    caps_ptr output_;
    bool told_of_legend_ = false;
};

}  // namespace

GType spectrum_type() {
    return element_type<spectrum_element>::get();
}

}  // namespace kfft::gst
