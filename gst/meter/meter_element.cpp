#include "gst/common/element_type.hpp"
#include "gst/common/outlet.hpp"
#include "gst/elements.hpp"
#include "gst/meter/meter_messages.hpp"

#include <optional>
#include <utility>

namespace kfft::gst {
namespace {

/// kfftmeter: passes each buffer on as it is, and keeps a meter that suits the caps and properties.
class meter_element {
public:
    static constexpr const char* type_name = "GstKfftMeter";
    static constexpr std::array property_groups{option_group::spectrum, option_group::audio, option_group::meter,
                                                option_group::messages, option_group::backend};

    explicit meter_element(GstBaseTransform* base) : base_(base) {
        gst_base_transform_set_passthrough(base, TRUE);
        gst_base_transform_set_gap_aware(base, TRUE);
        gst_segment_init(&segment_, GST_FORMAT_TIME);
    }

    static void describe(GstBaseTransformClass* type) {
        gst_element_class_set_static_metadata(GST_ELEMENT_CLASS(type), "Spectrum meter", "Filter/Analyzer/Audio",
                                              "Passes audio through and posts its spectrum on the bus",
                                              "The kfft authors");
        add_pad(type, GST_PAD_SINK, readable_audio_caps());
        add_pad(type, GST_PAD_SRC, readable_audio_caps());

        using glue = element_type<meter_element>;
        type->passthrough_on_same_caps = TRUE;
        type->transform_ip_on_passthrough = TRUE;
        type->set_caps = glue::call<&meter_element::set_caps, FALSE>;
        type->transform_ip = glue::call<&meter_element::measure, GST_FLOW_ERROR>;
        type->sink_event = glue::call<&meter_element::sink_event, FALSE>;
        type->query = glue::call<&meter_element::query, FALSE>;
        type->stop = glue::call<&meter_element::stop, FALSE>;
    }

    void properties_changed() {}

    property_store properties;

private:
    gboolean set_caps(GstCaps* input, GstCaps*) {
        info_ = audio_info_of(input);
        settings_ = properties.snapshot();
        restart();
        return TRUE;
    }

    void restart() {
        drain();
        const GstClockTime expected = messages_ ? messages_->runs().expected() : GST_CLOCK_TIME_NONE;
        messages_.reset();
        if (!settings_.post_messages)
            return;
        messages_.emplace(GST_ELEMENT(base_), settings_, info_, segment_);
        messages_->runs().expect(expected);
        properties.publish(G_OBJECT(base_), messages_->meter().active_backend(), messages_->meter().frequencies());
    }

    GstFlowReturn measure(GstBuffer* buffer) {
        bool is_stale = false;
        if (properties.take_change()) {
            const element_settings earlier = std::exchange(settings_, properties.snapshot());
            is_stale = earlier.analysis != settings_.analysis || earlier.interval != settings_.interval;
        }
        if (is_stale || messages_.has_value() != settings_.post_messages)
            restart();
        if (messages_)
            messages_->process(buffer);
        return GST_FLOW_OK;
    }

    void drain() {
        if (messages_ && guarded(GST_ELEMENT(base_), [this] { messages_->runs().drain(); }) != GST_FLOW_OK)
            messages_->flush();
    }

    void start_segment(const GstSegment& segment) {
        if (messages_ && !gst_segment_is_equal(&segment, &segment_)) {
            drain();
            messages_->flush();
        }
        segment_ = segment;
    }

    gboolean sink_event(GstEvent* incoming) {
        event_ptr event(incoming);
        switch (GST_EVENT_TYPE(incoming)) {
        case GST_EVENT_SEGMENT: start_segment(time_segment_of(incoming)); break;
        case GST_EVENT_GAP:
            drain();
            if (messages_)
                messages_->runs().expect(end_of_gap(incoming));
            break;
        case GST_EVENT_STREAM_START:
        case GST_EVENT_SEGMENT_DONE:
        case GST_EVENT_EOS: drain(); break;
        case GST_EVENT_FLUSH_STOP:
            if (messages_)
                messages_->flush();
            forget_errors(GST_ELEMENT(base_));
            break;
        default: break;
        }
        return base_class().sink_event(base_, event.release());
    }

    gboolean query(GstPadDirection direction, GstQuery* query) {
        if (direction == GST_PAD_SRC && GST_QUERY_TYPE(query) == GST_QUERY_SCHEDULING)
            return answer_push_only(query);
        return base_class().query(base_, direction, query);
    }

    gboolean stop() {
        messages_.reset();
        return TRUE;
    }

    GstBaseTransform* base_;
    element_settings settings_;
    GstAudioInfo info_{};
    GstSegment segment_{};
    std::optional<meter_messages> messages_;
};

}  // namespace

GType meter_type() {
    return element_type<meter_element>::get();
}

}  // namespace kfft::gst
