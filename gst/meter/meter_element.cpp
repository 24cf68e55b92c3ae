#include "gst/common/audio_format.hpp"
#include "gst/common/stream_driver.hpp"
#include "gst/elements.hpp"
#include "gst/meter/meter_messages.hpp"

namespace kfft::gst {
namespace {

/// kfftmeter: passes each buffer on as it is, and keeps a meter that suits the caps and properties.
class meter_element final : public stream_driver {
public:
    static constexpr const char* type_name = "GstKfftMeter";
    static constexpr std::array property_groups{option_group::spectrum, option_group::audio, option_group::meter,
                                                option_group::messages, option_group::backend};

    explicit meter_element(GstBaseTransform* base) : stream_driver(base, role::passthrough) {}

    static void describe(GstBaseTransformClass* type) {
        gst_element_class_set_static_metadata(GST_ELEMENT_CLASS(type), "Spectrum meter", "Filter/Analyzer/Audio",
                                              "Passes audio through and posts its spectrum on the bus",
                                              "The kfft authors");
        add_pad(type, GST_PAD_SINK, readable_audio_caps());
        add_pad(type, GST_PAD_SRC, readable_audio_caps());

        describe_passthrough<meter_element>(type);
        type->set_caps = element_type<meter_element>::call<&meter_element::set_caps, FALSE>;
    }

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
        is_stale_ = !configure({settings, caps_.get(), caps_.get()},
                               settings.number("post-messages") != 0 ? make_meter_messages : nullptr);
        return !is_stale_;
    }

    caps_ptr caps_;
    /// Whether the stage has yet to take on the properties.
    bool is_stale_ = false;
};

}  // namespace

GType meter_type() {
    return element_type<meter_element>::get();
}

}  // namespace kfft::gst
