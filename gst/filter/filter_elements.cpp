#include "gst/common/caps_answer.hpp"
#include "gst/elements.hpp"
#include "gst/filter/filter_driver.hpp"

namespace kfft::gst {
namespace {

/// kfftconvolve.
class convolve_element final : public filter_driver {
public:
    static constexpr const char* type_name = "GstKfftConvolve";
    static constexpr job_set jobs = job_set::convolution;
    static constexpr auto file_option = opt::response;

    explicit convolve_element(GstBaseTransform* base)
        : filter_driver(base, file_option, filter_timing::immediate, stage_of<convolve_element>) {}

    static void describe(GstBaseTransformClass* type) {
        gst_element_class_set_static_metadata(GST_ELEMENT_CLASS(type), "Convolver", "Filter/Effect/Audio",
                                              "Convolves audio with an impulse response, with no latency",
                                              "The kfft authors");
        describe_filter<convolve_element>(type);
        type->transform_caps = element_type<convolve_element>::call<&convolve_element::transform_caps, nullptr>;
    }

    /// With a stereo response it asks for stereo, so that a player converts its other tracks.
    GstCaps* transform_caps(GstPadDirection, GstCaps* caps, GstCaps* filter) {
        const caps_ptr stereo(gst_caps_new_simple("audio/x-raw", "channels", G_TYPE_INT, 2, nullptr));
        caps_ptr wanted(recording_channels() == 2 ? gst_caps_intersect(caps, stereo.get()) : gst_caps_ref(caps));
        return wanted_or_tolerated(std::move(wanted), caps_ptr(gst_caps_ref(caps)), filter).release();
    }

    /// A sink would drop the tail that lies past the segment's stop. A later segment for it would make resamplers and
    /// encoders start afresh, so the stop is lifted from the start.
    gboolean sink_event(GstEvent* incoming) {
        event_ptr event(incoming);
        if (GST_EVENT_TYPE(incoming) == GST_EVENT_SEGMENT)
            if (GstSegment segment = time_segment_of(incoming); GST_CLOCK_TIME_IS_VALID(segment.stop) &&
                                                                segment.rate > 0 &&
                                                                (segment.flags & GST_SEGMENT_FLAG_SEGMENT) == 0) {
                segment.stop = GST_CLOCK_TIME_NONE;
                const guint32 seqnum = gst_event_get_seqnum(incoming);
                event.reset(gst_event_new_segment(&segment));
                gst_event_set_seqnum(event.get(), seqnum);
            }
        return filter_driver::sink_event(event.release());
    }

private:
    std::shared_ptr<audio_filter> make(const option_set& options, const audio_format& format) const override {
        return std::make_shared<audio_convolver>(options, format);
    }

    void give(audio_filter& filter, const recording* response) const override {
        auto& convolver = static_cast<audio_convolver&>(filter);
        response != nullptr ? convolver.set_response(*response) : convolver.clear_response();
    }
};

/// kfftdenoise.
class denoise_element final : public filter_driver {
public:
    static constexpr const char* type_name = "GstKfftDenoise";
    static constexpr job_set jobs = job_set::denoising | job_set::live_denoising;
    static constexpr auto file_option = opt::noise;

    explicit denoise_element(GstBaseTransform* base)
        : filter_driver(base, file_option, filter_timing::aligned, stage_of<denoise_element>) {}

    static void describe(GstBaseTransformClass* type) {
        gst_element_class_set_static_metadata(GST_ELEMENT_CLASS(type), "Denoiser", "Filter/Effect/Audio",
                                              "Takes out a steady noise that it has been shown", "The kfft authors");
        describe_filter<denoise_element>(type);
    }

private:
    std::shared_ptr<audio_filter> make(const option_set& options, const audio_format& format) const override {
        return std::make_shared<audio_denoiser>(options, format);
    }

    void give(audio_filter& filter, const recording* noise) const override {
        auto& denoiser = static_cast<audio_denoiser&>(filter);
        noise != nullptr ? denoiser.set_noise(*noise) : denoiser.clear_noise();
    }
};

}  // namespace

GType convolve_type() {
    return element_type<convolve_element>::get();
}

GType denoise_type() {
    return element_type<denoise_element>::get();
}

}  // namespace kfft::gst
