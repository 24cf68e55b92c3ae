#include "gst/spectrum/negotiation.hpp"

#include "fft/errors.hpp"
#include "gst/common/audio_format.hpp"
#include "gst/common/numbers_caps.hpp"
#include "gst/common/video_format.hpp"
#include "gst/spectrum/picture_writer.hpp"
#include "render/chart/views.hpp"

namespace kfft::gst {
namespace {

void merge(caps_ptr& into, caps_ptr more) {
    into.reset(gst_caps_merge(into.release(), more.release()));
}

/// Each video frame gives one picture, so both pads have one frame rate.
caps_ptr with_frame_rate(caps_ptr caps, const GstStructure* other) {
    const GValue* rate = gst_structure_get_value(other, "framerate");
    if (rate != nullptr && gst_structure_has_name(other, "video/x-raw"))
        gst_caps_set_value(caps.get(), "framerate", rate);
    return caps;
}

void prefer_own_format(GstStructure* picture) {
    const caps_ptr own = picture_caps();
    const GValue* formats = gst_structure_get_value(gst_caps_get_structure(own.get(), 0), "format");
    const GValue* offered = gst_structure_get_value(picture, "format");
    for (guint i = 0; i < gst_value_list_get_size(formats); ++i) {
        const GValue* format = gst_value_list_get_value(formats, i);
        if (gst_value_intersect(nullptr, format, offered)) {
            gst_structure_set_value(picture, "format", format);
            return;
        }
    }
}

caps_ptr fixed_picture(const GstCaps* input, caps_ptr offer, const element_settings& settings) {
    prefer_own_format(gst_caps_get_structure(offer.get(), 0));
    if (!has_media_type(input, "audio/x-raw"))
        return nearest_picture(std::move(offer), video_info_of(input));
    const render::picture_format size;
    const bool is_still = render::row_of(settings.picture.view).keeps_everything;
    return nearest_picture(std::move(offer), int(size.width), int(size.height), is_still ? 0 : 30);
}

}  // namespace

caps_ptr spectrum_sink_caps() {
    caps_ptr caps = readable_audio_caps();
    merge(caps, readable_video_caps());
    return caps;
}

caps_ptr spectrum_source_caps() {
    caps_ptr caps = picture_caps();
    merge(caps, any_numbers_caps());
    merge(caps, any_tensors_caps());
    return caps;
}

caps_ptr outputs_for(const GstCaps* input, const element_settings& settings) {
    caps_ptr outputs(gst_caps_new_empty());
    if (gst_caps_is_empty(input))
        return outputs;
    if (settings.preset != preset::none) {
        merge(outputs, any_numbers_caps());
        merge(outputs, any_tensors_caps());
    }
    if (gst_caps_is_any(input))
        merge(outputs, picture_caps());
    for (guint i = 0; i < gst_caps_get_size(input); ++i)
        merge(outputs, with_frame_rate(picture_caps(), gst_caps_get_structure(input, i)));
    merge(outputs, any_numbers_caps());
    merge(outputs, any_tensors_caps());
    return outputs;
}

caps_ptr inputs_for(const GstCaps* output, const element_settings& settings) {
    caps_ptr audio = readable_audio_caps();
    if (settings.analysis.input_rate != 0)
        gst_caps_set_simple(audio.get(), "rate", G_TYPE_INT, int(settings.analysis.input_rate), nullptr);

    const caps_ptr known = gst_caps_is_any(output) ? spectrum_source_caps() : caps_ptr(gst_caps_copy(output));
    const caps_ptr video = readable_video_caps();
    caps_ptr inputs(gst_caps_new_empty());
    for (guint i = 0; i < gst_caps_get_size(known.get()); ++i) {
        const GstStructure* wanted = gst_caps_get_structure(known.get(), i);
        const gchar* media = gst_structure_get_string(wanted, "media");
        if (g_strcmp0(media, "video") != 0)
            merge(inputs, caps_ptr(gst_caps_copy(audio.get())));
        if (g_strcmp0(media, "audio") != 0 && settings.preset == preset::none)
            merge(inputs, with_frame_rate(caps_ptr(gst_caps_copy(video.get())), wanted));
    }
    return inputs;
}

caps_ptr choose_output(const GstCaps* input, const GstCaps* offers, const element_settings& settings) {
    if (settings.preset != preset::none && !has_media_type(input, "audio/x-raw"))
        throw detail::settings_error(
            "a preset describes audio features, but the input is video; select the audio or set preset=none");
    caps_ptr made;
    for (guint i = 0; i < gst_caps_get_size(offers); ++i) {
        caps_ptr offer(gst_caps_copy_nth(offers, i));
        if (has_media_type(offer.get(), "video/x-raw"))
            return fixed_picture(input, std::move(offer), settings);
        made = has_media_type(offer.get(), tensors_media_type) ? tensors_caps_for(input, settings.analysis)
                                                               : numbers_caps_for(input, settings.analysis);
        if (gst_caps_can_intersect(made.get(), offer.get()))
            return caps_ptr(gst_caps_fixate(gst_caps_intersect(made.get(), offer.get())));
    }
    throw detail::settings_error(std::string("downstream asks for ") + text_ptr(gst_caps_to_string(offers)).get() +
                                 ", but the properties give " + text_ptr(gst_caps_to_string(made.get())).get() +
                                 "; caps only choose the container, so set the properties to match");
}

}  // namespace kfft::gst
