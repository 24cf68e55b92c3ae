#include "gst/common/audio_format.hpp"
#include "gst/common/cuda_memory.hpp"
#include "gst/common/numbers_caps.hpp"
#include "gst/common/picture_fallback.hpp"
#include "gst/common/stream_driver.hpp"
#include "gst/common/video_format.hpp"
#include "gst/elements.hpp"
#include "gst/spectrum/negotiation.hpp"
#include "gst/spectrum/point_structure.hpp"
#include "gst/spectrum/spectrum_stages.hpp"

#include <kfft/picture.hpp>

#include <gst/video/video.h>

#include <algorithm>
#include <utility>

namespace kfft::gst {
namespace {

stage_maker maker_for(const GstCaps* input, const GstCaps* output) {
    const bool pictures = has_media_type(output, "video/x-raw");
    if (has_media_type(input, "audio/x-raw"))
        return pictures ? make_audio_pictures : make_audio_numbers;
    return pictures ? make_video_pictures : make_video_numbers;
}

/// kfftspectrum: negotiates, and chooses the stage that suits the caps and properties.
class spectrum_element final : public stream_driver {
public:
    static constexpr const char* type_name = "GstKfftSpectrum";
    static constexpr job_set jobs =
        job_set::numbers | job_set::audio_pictures | job_set::video_pictures | job_set::video_streaming;

    explicit spectrum_element(GstBaseTransform* base) : stream_driver(base, role::converter) {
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
        describe_converter<self>(type);
        type->transform_caps = glue::call<&self::transform_caps, nullptr>;
        type->fixate_caps = glue::call<&self::fixate_caps, nullptr>;
        type->accept_caps = glue::call<&self::accept_caps, FALSE>;
        type->set_caps = glue::call<&self::set_caps, FALSE>;
        type->propose_allocation = glue::call<&self::propose_allocation, FALSE>;
        type->src_event = glue::call<&self::src_event, FALSE>;
        g_signal_new_class_handler("locate", G_TYPE_FROM_CLASS(type), GSignalFlags(G_SIGNAL_RUN_LAST | G_SIGNAL_ACTION),
                                   G_CALLBACK(locate), nullptr, nullptr, nullptr, GST_TYPE_STRUCTURE, 2, G_TYPE_DOUBLE,
                                   G_TYPE_DOUBLE);
    }

    gboolean decide_allocation(GstQuery* query) { return match_pads() && stream_driver::decide_allocation(query); }

    gboolean sink_event(GstEvent* incoming) {
        event_ptr event(incoming);
        if (GST_EVENT_TYPE(incoming) == GST_EVENT_CAPS) {
            // Always a fresh copy, because a change may be waiting for these very caps.
            static_cast<void>(properties.take_change());
            settings_ = properties.snapshot();
            stale_ = true;
        }
        // Numbers keep the tag, for the pictures that kfftinverse makes of them.
        if (!has_stage() || makes_pictures())
            event = without_orientation(std::move(event));
        return stream_driver::sink_event(event.release());
    }

    GstFlowReturn generate_output(GstBuffer** output) {
        if (std::exchange(tags_are_stale_, false))
            send_tags_again();
        return stream_driver::generate_output(output);
    }

    gboolean stop() {
        fallback_.forget();
        tags_are_stale_ = false;
        return stream_driver::stop();
    }

private:
    /// The action signal, which any thread may emit.
    static GstStructure* locate(GstElement* element, gdouble x, gdouble y) noexcept {
        return point_structure(element_type<spectrum_element>::of(element).out_.last_map(), x, y);
    }

    GstCaps* transform_caps(GstPadDirection direction, GstCaps* caps, GstCaps* filter) {
        const option_set settings = properties.snapshot();
        if (direction == GST_PAD_SRC)
            return inputs_for(caps, settings, filter).release();
        caps_ptr outputs = outputs_for(caps, settings);
        // Our order stays where a filter only lists what is possible, so that numbers can come first.
        return filter != nullptr ? gst_caps_intersect_full(outputs.get(), filter, GST_CAPS_INTERSECT_FIRST)
                                 : outputs.release();
    }

    GstCaps* fixate_caps(GstPadDirection, GstCaps* input, GstCaps* offered) {
        caps_ptr offers(offered);
        caps_ptr chosen(gst_caps_new_empty());
        guarded(element(), [&] {
            if (!gst_pad_is_linked(base_->srcpad))
                offers = outputs_for(input, settings_);
            if (!prefers_numbers(settings_) || !gst_caps_can_intersect(offers.get(), any_numbers_caps().get()))
                offers = in_order_of_memory(std::move(offers), input, base_->srcpad);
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
        const bool pictures = has_media_type(output, "video/x-raw");
        const std::string view = settings_.text(opt::view);
        tags_are_stale_ |= pictures != (!has_stage() || makes_pictures());
        if (!(pictures ? configure_pictures(settings_, input, output)
                       : configure({settings_, input, output}, maker_for(input, output))))
            return FALSE;
        // The frame rate may have been chosen for a view that was refused.
        if (settings_.text(opt::view) != view)
            gst_pad_mark_reconfigure(base_->srcpad);
        stale_ = false;
        output_.reset(gst_caps_ref(output));
        return TRUE;
    }

    /// Leaves in `settings` those that were taken.
    bool configure_pictures(option_set& settings, const GstCaps* input, const GstCaps* output) {
        bool configured = false;
        settings = fallback_.apply(element(), settings, [&](const option_set& tried) {
            configured = configure({tried, input, output}, maker_for(input, output));
        });
        if (settings[opt::legend] && !can_draw_legend() && !std::exchange(told_of_legend_, true))
            GST_WARNING_OBJECT(base_, "pictures have no legend, because kfft was built without Pango and Cairo");
        return configured;
    }

    void send_tags_again() {
        for (guint i = 0; event_ptr tags{gst_pad_get_sticky_event(base_->sinkpad, GST_EVENT_TAG, i)}; ++i)
            gst_pad_push_event(base_->srcpad,
                               (makes_pictures() ? without_orientation(std::move(tags)) : std::move(tags)).release());
    }

    /// Controlled properties change between buffers, so a buffer of sound that spans several pictures goes in pieces.
    GstFlowReturn process(GstBuffer* input) override {
        if (maker() != make_audio_pictures || !gst_object_has_active_control_bindings(GST_OBJECT(base_)))
            return stream_driver::process(input);
        const GstAudioInfo info = audio_info_of(caps_ptr(gst_pad_get_current_caps(base_->sinkpad)).get());
        const GstVideoInfo picture = video_info_of(output_.get());
        const GstAudioMeta* meta = gst_buffer_get_audio_meta(input);
        const gsize size = gst_buffer_get_size(input);
        const gsize length = meta != nullptr ? meta->samples : size / info.bpf;
        const bool can_be_cut =
            meta != nullptr || (info.layout == GST_AUDIO_LAYOUT_INTERLEAVED && size % info.bpf == 0);
        if (picture.fps_n == 0 || length == 0 || !can_be_cut)
            return stream_driver::process(input);

        const gsize step = gst_util_uint64_scale_int_ceil(info.rate, picture.fps_d, picture.fps_n);
        for (gsize done = 0;; done += step) {
            const buffer_ptr piece(gst_buffer_make_writable(
                gst_audio_buffer_truncate(gst_buffer_ref(input), info.bpf, done, std::min(step, length - done))));
            if (done != 0) {
                // Only the first piece has a timestamp to go by, and only it can start a run.
                piece->pts = GST_CLOCK_TIME_NONE;
                GST_BUFFER_FLAG_UNSET(piece.get(), GST_BUFFER_FLAG_DISCONT | GST_BUFFER_FLAG_RESYNC);
                if (const GstFlowReturn flow = prepare_for(piece.get()); flow != GST_FLOW_OK)
                    return flow;
            }
            const GstFlowReturn flow = stream_driver::process(piece.get());
            if (done + step >= length || (flow != GST_FLOW_OK && flow != GST_FLOW_NOT_LINKED))
                return flow;
        }
    }

    gboolean propose_allocation(GstQuery*, GstQuery* query) {
        GstCaps* caps = nullptr;
        gst_query_parse_allocation(query, &caps, nullptr);
        if (caps != nullptr && gst_caps_is_fixed(caps) && has_media_type(caps, "video/x-raw"))
            gst_query_add_allocation_meta(query, GST_VIDEO_META_API_TYPE, nullptr);
        propose_for_stage(query);
        return TRUE;
    }

    bool apply_properties() override {
        if (properties.take_change()) {
            option_set changed = properties.snapshot();
            // A view has a say in the frame rate, so it must be known to work before it is negotiated.
            if (makes_pictures() && changed[opt::view] != settings_[opt::view])
                if (const caps_ptr input{gst_pad_get_current_caps(base_->sinkpad)};
                    input && maker_for(input.get(), output_.get()) == maker() &&
                    !configure_pictures(changed, input.get(), output_.get()))
                    return false;
            const auto keeps = [&](auto key) { return changed[key] == settings_[key]; };
            const bool same_pictures = keeps(opt::preset) && keeps(opt::view) && keeps(opt::transparent) &&
                                       prefers_numbers(changed) == prefers_numbers(settings_);
            const bool same_caps = makes_pictures() ? same_pictures : changed == settings_;
            if (!same_caps)
                gst_pad_mark_reconfigure(base_->srcpad);
            settings_ = changed;
            stale_ = true;
        }
        return !stale_ || (gst_base_transform_reconfigure(base_) && match_pads());
    }

    /// The base class skips set_caps() when the pads' caps stay the same. The stage may still be out of date, from a
    /// changed property or from a negotiation that a flush cut short.
    bool match_pads() {
        const caps_ptr input(gst_pad_get_current_caps(base_->sinkpad));
        const caps_ptr output(gst_pad_get_current_caps(base_->srcpad));
        const bool matches = !output || (has_stage() && !stale_ && gst_caps_is_equal(output.get(), output_.get()));
        return matches || !input || set_caps(input.get(), output.get());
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

    [[nodiscard]] bool makes_pictures() const {
        const stage_maker made_by = maker();
        return made_by == make_audio_pictures || made_by == make_video_pictures;
    }

    // These belong to the streaming thread.
    option_set settings_;
    /// Whether the stage has yet to see `settings_`.
    bool stale_ = false;
    /// What the stage makes.
    caps_ptr output_;
    picture_fallback fallback_;
    bool told_of_legend_ = false;
    /// Whether the tags that were sent were meant for another container.
    bool tags_are_stale_ = false;
};

}  // namespace

GType spectrum_type() {
    return element_type<spectrum_element>::get();
}

}  // namespace kfft::gst
