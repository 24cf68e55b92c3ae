#include "gst/common/audio_format.hpp"
#include "gst/common/meter_driver.hpp"
#include "gst/elements.hpp"
#include "gst/meter/meter_messages.hpp"

namespace kfft::gst {
namespace {

/// kfftmeter.
class meter_element final : public meter_driver {
public:
    static constexpr const char* type_name = "GstKfftMeter";
    static constexpr job_set jobs = job_set::audio_meter | job_set::meter_messages;

    explicit meter_element(GstBaseTransform* base) : meter_driver(base, make_meter_messages) {}

    static void describe(GstBaseTransformClass* type) {
        gst_element_class_set_static_metadata(GST_ELEMENT_CLASS(type), "Spectrum meter", "Filter/Analyzer/Audio",
                                              "Passes audio through and posts its spectrum on the bus",
                                              "The kfft authors");
        describe_meter<meter_element>(type, readable_audio_caps());
    }
};

}  // namespace

GType meter_type() {
    return element_type<meter_element>::get();
}

}  // namespace kfft::gst
