#include "gst/common/element_type.hpp"
#include "gst/common/metas.hpp"
#include "gst/common/picture_fallback.hpp"
#include "gst/common/video_format.hpp"
#include "gst/gl/texture_stage.hpp"

#include <kfft/error.hpp>

namespace kfft::gst {
namespace {

/// kfftglspectrum. GstGLFilter finds the context and makes the pools.
class gl_spectrum_element {
public:
    using glue = element_type<gl_spectrum_element, GstGLFilter, GstGLFilterClass, gst_gl_filter_get_type>;
    static constexpr const char* type_name = "GstKfftGLSpectrum";
    static constexpr job_set jobs = job_set::gl_pictures;

    explicit gl_spectrum_element(GstBaseTransform* base) : base_(base) {}

    static void describe(GstBaseTransformClass* type) {
        gst_element_class_set_static_metadata(
            GST_ELEMENT_CLASS(type), "OpenGL spectrum analyser", "Filter/Analyzer/Video",
            "Shows the 2D spectrum of GL textures, computed by fragment shaders", "The kfft authors");
        // Plain frames too, because glupload lacks formats that decoders give, such as I420_10LE in GStreamer 1.22.
        caps_ptr inputs = gl::readable_texture_caps();
        gst_caps_append(inputs.get(), readable_video_caps().release());
        add_pad(type, GST_PAD_SINK, inputs);
        add_pad(type, GST_PAD_SRC, gl::picture_texture_caps());

        using self = gl_spectrum_element;
        type->transform_caps = glue::call<&self::transform_caps, nullptr>;
        type->fixate_caps = glue::call<&self::fixate_caps, nullptr>;
        type->set_caps = glue::call<&self::set_caps, FALSE>;
        type->decide_allocation = glue::call<&self::decide_allocation, FALSE>;
        type->transform = glue::call<&self::transform, GST_FLOW_ERROR>;
        type->propose_allocation = glue::call<&self::propose_allocation, FALSE>;
        type->transform_meta = [](GstBaseTransform*, GstBuffer*, GstMeta* meta, GstBuffer*) -> gboolean {
            return is_carried_over(meta);
        };
        type->sink_event = glue::call<&self::sink_event, FALSE>;
        type->stop = glue::call<&self::stop, FALSE>;
    }

    property_store properties;

private:
    static const GstBaseTransformClass& parent() {
        return *static_cast<GstBaseTransformClass*>(g_type_class_peek(GST_TYPE_GL_FILTER));
    }

    /// Each frame gives one picture, so the pads share the frame rate and nothing else.
    GstCaps* transform_caps(GstPadDirection direction, GstCaps* caps, GstCaps* filter) {
        const caps_ptr possible(
            gst_pad_get_pad_template_caps(direction == GST_PAD_SINK ? base_->srcpad : base_->sinkpad));
        caps_ptr other(gst_caps_is_any(caps) ? gst_caps_copy(possible.get()) : gst_caps_new_empty());
        for (guint i = 0; i < gst_caps_get_size(caps); ++i) {
            GstCaps* one = gst_caps_copy(possible.get());
            if (const GValue* rate = gst_structure_get_value(gst_caps_get_structure(caps, i), "framerate"))
                gst_caps_set_value(one, "framerate", rate);
            other.reset(gst_caps_merge(other.release(), one));
        }
        return filter != nullptr ? gst_caps_intersect_full(filter, other.get(), GST_CAPS_INTERSECT_FIRST)
                                 : other.release();
    }

    GstCaps* fixate_caps(GstPadDirection, GstCaps* input, GstCaps* offered) {
        caps_ptr offers(gst_caps_make_writable(offered));
        caps_ptr chosen(gst_caps_new_empty());
        guarded(GST_ELEMENT_CAST(base_), [&] {
            const GstVideoInfo frame = video_info_of(input);
            chosen = nearest_picture(std::move(offers), frame);
        });
        return chosen.release();
    }

    gboolean set_caps(GstCaps* input, GstCaps* output) {
        is_configured_ = false;
        takes_textures_ = gl::holds_textures(input);
        input_info_ = video_info_of(input);
        return parent().set_caps(base_, input, output);
    }

    gboolean propose_allocation(GstQuery* own_query, GstQuery* query) {
        GstCaps* caps = nullptr;
        gst_query_parse_allocation(query, &caps, nullptr);
        // The parent makes a pool for the context unchecked, and a stop during negotiation leaves none.
        if (caps == nullptr || gl::holds_textures(caps))
            return gst_gl_base_filter_find_gl_context(GST_GL_BASE_FILTER(base_)) &&
                   parent().propose_allocation(base_, own_query, query);
        gst_query_add_allocation_meta(query, GST_VIDEO_META_API_TYPE, nullptr);
        return TRUE;
    }

    /// Refuses a size that cannot work before a pool is made for it. The first plan waits for a frame, because
    /// glupload starts by announcing RGBA, whatever it then gives.
    gboolean decide_allocation(GstQuery* query) {
        if (!gst_gl_base_filter_find_gl_context(GST_GL_BASE_FILTER(base_)))
            return FALSE;
        follow_context();
        if (stage_->has_plan())
            configure();
        else
            stage_->require_room(properties.snapshot(), input_info_, filter().out_info);
        return parent().decide_allocation(base_, query);
    }

    [[nodiscard]] const GstGLFilter& filter() const { return *GST_GL_FILTER(base_); }

    void follow_context() {
        const object_ptr<GstGLContext> context(gst_gl_base_filter_get_gl_context(GST_GL_BASE_FILTER(base_)));
        if (!context)
            throw backend_error("the GL context has gone");
        if (!stage_ || stage_->context() != context.get()) {
            is_configured_ = false;
            stage_.emplace(context.get());
        }
    }

    /// Brings the stage up to date with the context, the caps and the properties.
    void configure() {
        follow_context();
        if (properties.take_change() || !is_configured_) {
            is_configured_ = false;
            fallback_.apply(GST_ELEMENT_CAST(base_), properties.snapshot(), [this](const option_set& options) {
                stage_->configure(options, input_info_, takes_textures_, filter().out_info);
            });
        }
        is_configured_ = true;
    }

    void follow_controllers(const GstBuffer* input) {
        if (base_->segment.format != GST_FORMAT_TIME)
            return;
        if (const GstClockTime time = gst_segment_to_stream_time(&base_->segment, GST_FORMAT_TIME, input->pts);
            GST_CLOCK_TIME_IS_VALID(time))
            gst_object_sync_values(GST_OBJECT(base_), time);
    }

    GstFlowReturn transform(GstBuffer* input, GstBuffer* output) {
        if (GST_BUFFER_FLAG_IS_SET(input, GST_BUFFER_FLAG_GAP) && gst_buffer_get_size(input) == 0)
            return GST_BASE_TRANSFORM_FLOW_DROPPED;
        follow_controllers(input);
        configure();
        if (GST_BUFFER_IS_DISCONT(input))
            stage_->forget_frames();
        stage_->transform(input, output);
        GST_BUFFER_FLAG_UNSET(output, GST_VIDEO_BUFFER_FLAG_INTERLACED | GST_VIDEO_BUFFER_FLAG_TFF |
                                          GST_VIDEO_BUFFER_FLAG_RFF | GST_VIDEO_BUFFER_FLAG_ONEFIELD);
        return GST_FLOW_OK;
    }

    gboolean sink_event(GstEvent* event) {
        if (stage_ && (GST_EVENT_TYPE(event) == GST_EVENT_FLUSH_STOP || GST_EVENT_TYPE(event) == GST_EVENT_SEGMENT))
            stage_->forget_frames();
        return parent().sink_event(base_, without_orientation(event_ptr(event)).release());
    }

    gboolean stop() {
        stage_.reset();
        fallback_.forget();
        return parent().stop(base_);
    }

    GstBaseTransform* base_;
    std::optional<gl::texture_stage> stage_;
    picture_fallback fallback_;
    GstVideoInfo input_info_{};
    bool takes_textures_ = true;
    bool is_configured_ = false;
};

gboolean register_element(GstPlugin* plugin) {
    start_logging();
    return gst_element_register(plugin, "kfftglspectrum", GST_RANK_NONE, gl_spectrum_element::glue::get());
}

}  // namespace
}  // namespace kfft::gst

#define PACKAGE "kfft"
GST_PLUGIN_DEFINE(GST_VERSION_MAJOR, GST_VERSION_MINOR, kfftgl, "Spectra of GL textures", kfft::gst::register_element,
                  KFFT_VERSION, "MIT/X11", PACKAGE, "Unknown package origin")
