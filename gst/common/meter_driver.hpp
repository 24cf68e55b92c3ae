#pragma once

#include "gst/common/stream_driver.hpp"

namespace kfft::gst {

/// The skeleton of a meter: passes each buffer on as it is, and keeps a stage that suits the caps and properties, or
/// none while `post-messages` is off.
class meter_driver : public stream_driver {
public:
    template <class Element>
    static void describe_meter(GstBaseTransformClass* type, const caps_ptr& caps) {
        add_pad(type, GST_PAD_SINK, caps);
        add_pad(type, GST_PAD_SRC, caps);
        describe_passthrough<Element>(type);
        type->set_caps = element_type<Element>::template call<&meter_driver::set_caps, FALSE>;
    }

protected:
    meter_driver(GstBaseTransform* base, stage_maker make_messages)
        : stream_driver(base, role::passthrough), make_messages_(make_messages) {}

private:
    gboolean set_caps(GstCaps* input, GstCaps*) {
        caps_.reset(gst_caps_ref(input));
        static_cast<void>(properties.take_change());
        return match_properties();
    }

    bool apply_properties() override {
        if (properties.take_change())
            is_stale_ = true;
        return !is_stale_ || !caps_ || match_properties();
    }

    bool match_properties() {
        const option_set settings = properties.snapshot();
        is_stale_ = true;
        is_stale_ =
            !configure({settings, caps_.get(), caps_.get()}, settings[opt::post_messages] ? make_messages_ : nullptr);
        return !is_stale_;
    }

    stage_maker make_messages_;
    caps_ptr caps_;
    /// Whether the stage has yet to take on the properties.
    bool is_stale_ = false;
};

}  // namespace kfft::gst
