#include "gst/common/caps_answer.hpp"
#include "gst/common/numbers_caps.hpp"
#include "gst/common/stream_driver.hpp"
#include "gst/elements.hpp"
#include "gst/inverse/inverse_caps.hpp"
#include "gst/inverse/inverse_stage.hpp"

namespace kfft::gst {
namespace {

/// No field is asked for, so that wrong numbers reach origin_of(), which can say what is wrong with them.
caps_ptr inverse_sink_caps() {
    return caps_ptr(gst_caps_new_empty_simple(numbers_media_type));
}

/// The numbers that give these outputs, so that a converter before kfftspectrum learns of a rate or size that is asked
/// for after kfftinverse. Ranges are left out, since they would unfix the caps that someone gives for a file.
caps_ptr numbers_for(const GstCaps* outputs) {
    caps_ptr inputs(gst_caps_new_empty());
    for (guint i = 0; i < gst_caps_get_size(outputs); ++i) {
        const GstStructure* output = gst_caps_get_structure(outputs, i);
        caps_ptr numbers = inverse_sink_caps();
        for (const char* field : {"rate", "channels", "width", "height", "framerate"})
            if (const GValue* value = gst_structure_get_value(output, field);
                value != nullptr && gst_value_is_fixed(value))
                gst_caps_set_value(numbers.get(), field, value);
        inputs.reset(gst_caps_merge(inputs.release(), numbers.release()));
    }
    return inputs;
}

/// kfftinverse: keeps the stage that suits the input caps.
class inverse_element final : public stream_driver {
public:
    static constexpr const char* type_name = "GstKfftInverse";
    static constexpr job_set jobs = job_set::caps_inverse;

    explicit inverse_element(GstBaseTransform* base) : stream_driver(base, role::converter) {}

    static void describe(GstBaseTransformClass* type) {
        gst_element_class_set_static_metadata(
            GST_ELEMENT_CLASS(type), "Inverse spectrum", "Filter/Converter/Audio/Video",
            "Turns complex spectra back into audio or grey video", "The kfft authors");
        add_pad(type, GST_PAD_SINK, inverse_sink_caps());
        add_pad(type, GST_PAD_SRC, inverse_source_caps());

        describe_converter<inverse_element>(type);
        type->transform_caps = element_type<inverse_element>::call<&inverse_element::transform_caps, nullptr>;
    }

    /// The caps are judged before the base class negotiates, since it could only say that nothing fits.
    gboolean sink_event(GstEvent* incoming) {
        event_ptr event(incoming);
        if (GST_EVENT_TYPE(incoming) == GST_EVENT_CAPS) {
            GstCaps* caps = nullptr;
            gst_event_parse_caps(incoming, &caps);
            input_.reset(gst_caps_ref(caps));
            static_cast<void>(properties.take_change());
            if (!match_input())
                return FALSE;
        }
        return stream_driver::sink_event(event.release());
    }

private:
    GstCaps* transform_caps(GstPadDirection direction, GstCaps* caps, GstCaps* filter) {
        if (direction == GST_PAD_SRC)
            return wanted_or_tolerated(numbers_for(caps), inverse_sink_caps(), filter).release();
        caps_ptr other = inverse_output_for(caps);
        // This may be only a question. If wrong caps come in earnest, the error is posted then.
        if (!other)
            other = inverse_source_caps();
        return filter != nullptr ? gst_caps_intersect(other.get(), filter) : other.release();
    }

    bool apply_properties() override { return !has_stage() || !properties.take_change() || match_input(); }

    bool match_input() {
        return configure({properties.snapshot(), input_.get(), inverse_output_for(input_.get()).get()},
                         make_inverse_stage);
    }

    caps_ptr input_;
};

}  // namespace

GType inverse_type() {
    return element_type<inverse_element>::get();
}

}  // namespace kfft::gst
