#pragma once

#include "gst/common/element_type.hpp"
#include "gst/common/stage.hpp"

#include <atomic>

namespace kfft::gst {

/// The methods that an element chains up to.
inline const GstBaseTransformClass& base_class() {
    static const auto* type = static_cast<GstBaseTransformClass*>(g_type_class_peek(GST_TYPE_BASE_TRANSFORM));
    return *type;
}

/// The skeleton of an element. It keeps the stage, turns buffers and events into the stage's calls, and tells the
/// application of its latency, backend and warnings. An element derives from it, negotiates, and calls configure().
///
/// To add to a callback, an element declares a public method of the same name, which ends by calling this one.
class stream_driver {
public:
    /// For an element that pushes buffers of its own.
    template <class Element>
    static void describe_converter(GstBaseTransformClass* type) {
        using glue = element_type<Element>;
        describe_stream<Element>(type);
        // Never called, but without it the base class stays in passthrough and asks for no pool.
        type->transform = [](GstBaseTransform*, GstBuffer*, GstBuffer*) { return GST_FLOW_NOT_SUPPORTED; };
        type->decide_allocation = glue::template call<&Element::decide_allocation, FALSE>;
        type->submit_input_buffer = glue::template call<&Element::submit_input_buffer, GST_FLOW_ERROR>;
        type->generate_output = glue::template call<&Element::generate_output, GST_FLOW_ERROR>;
    }

    /// For an element that passes its input on untouched.
    template <class Element>
    static void describe_passthrough(GstBaseTransformClass* type) {
        describe_stream<Element>(type);
        type->passthrough_on_same_caps = TRUE;
        type->transform_ip_on_passthrough = TRUE;
        type->transform_ip = element_type<Element>::template call<&Element::inspect, GST_FLOW_ERROR>;
    }

    virtual ~stream_driver() = default;

    gboolean decide_allocation(GstQuery* query);
    GstFlowReturn submit_input_buffer(gboolean is_discont, GstBuffer* buffer);
    GstFlowReturn generate_output(GstBuffer** output);
    GstFlowReturn inspect(GstBuffer* buffer);
    gboolean sink_event(GstEvent* incoming);
    gboolean query(GstPadDirection direction, GstQuery* query);
    gboolean stop();

    property_store properties;

protected:
    enum class role { converter, passthrough };

    stream_driver(GstBaseTransform* base, role kind);

    /// Comes before each buffer and before the end, so that changed properties apply between buffers. False means that
    /// they could not be negotiated.
    [[nodiscard]] virtual bool apply_properties() = 0;

    /// Brings the properties, controlled ones too, up to date for an input.
    [[nodiscard]] GstFlowReturn prepare_for(const GstBuffer* input);
    /// Gives an input to the stage.
    virtual GstFlowReturn process(GstBuffer* input);

    /// Adapts the stage if `maker` made it and it can; else ends it and makes another, or none if `maker` is null.
    /// Throws kfft::error for a setup that cannot work; a stage that refuses to adapt then stays as it was. False means
    /// that the old stage failed while it pushed, which has been posted.
    [[nodiscard]] bool configure(const stage_setup& setup, stage_maker maker);

    /// Lets the stage add to an allocation query from upstream.
    void propose_for_stage(GstQuery* query);

    [[nodiscard]] GstElement* element() const { return GST_ELEMENT_CAST(base_); }
    [[nodiscard]] bool has_stage() const { return stage_ != nullptr; }
    /// What made the stage. Any thread may ask.
    [[nodiscard]] stage_maker maker() const { return maker_; }

    GstBaseTransform* const base_;
    outlet out_;

private:
    template <class Element>
    static void describe_stream(GstBaseTransformClass* type) {
        using glue = element_type<Element>;
        type->sink_event = glue::template call<&Element::sink_event, FALSE>;
        type->query = glue::template call<&Element::query, FALSE>;
        type->stop = glue::template call<&Element::stop, FALSE>;
    }

    /// Lets the stage work, and flushes it if that is cut short.
    template <class Work>
    GstFlowReturn run(Work work);
    void sync_controls(const GstBuffer* input);
    void preroll_before_segment_done(const GstBuffer* input);
    void call_for_event(void (stage::*method)());
    /// Gives what is left of the gap, or null.
    [[nodiscard]] event_ptr ring_into(event_ptr gap);
    gboolean start_segment(event_ptr event);
    void expect_time(GstClockTime time);
    void announce();
    void publish();
    void post_warnings();

    const role role_;
    std::atomic<GstClockTime> latency_ = 0;
    std::atomic<stage_maker> maker_ = nullptr;
    std::unique_ptr<stage> stage_;
};

}  // namespace kfft::gst
