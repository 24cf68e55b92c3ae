#include "gst/common/cuda_memory.hpp"
#include "gst/common/meter_driver.hpp"
#include "gst/common/video_format.hpp"
#include "gst/elements.hpp"
#include "gst/videometer/video_messages.hpp"

namespace kfft::gst {
namespace {

/// kfftvideometer.
class video_meter_element final : public meter_driver {
public:
    static constexpr const char* type_name = "GstKfftVideoMeter";
    static constexpr job_set jobs = job_set::video_meter | job_set::meter_messages;

    explicit video_meter_element(GstBaseTransform* base) : meter_driver(base, make_video_messages) {}

    static void describe(GstBaseTransformClass* type) {
        gst_element_class_set_static_metadata(
            GST_ELEMENT_CLASS(type), "Video meter", "Filter/Analyzer/Video",
            "Passes video through and posts each frame's brightness, sharpness and motion on the bus",
            "The kfft authors");
        describe_meter<video_meter_element>(
            type, caps_ptr(gst_caps_merge(readable_video_caps().release(), readable_cuda_caps().release())));
        type->propose_allocation =
            element_type<video_meter_element>::call<&video_meter_element::propose_allocation, FALSE>;
    }

private:
    /// Downstream answers. But if it offered to do the cropping, frames would come with borders that nobody sees.
    gboolean propose_allocation(GstQuery* decided, GstQuery* query) {
        const gboolean answered = base_class().propose_allocation(base_, decided, query);
        for (guint index = 0; gst_query_find_allocation_meta(query, GST_VIDEO_CROP_META_API_TYPE, &index);)
            gst_query_remove_nth_allocation_meta(query, index);
        return answered;
    }
};

}  // namespace

GType video_meter_type() {
    return element_type<video_meter_element>::get();
}

}  // namespace kfft::gst
