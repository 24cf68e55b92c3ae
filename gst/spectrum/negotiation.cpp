#include "gst/spectrum/negotiation.hpp"

#include "gst/common/audio_format.hpp"
#include "gst/common/caps_answer.hpp"
#include "gst/common/cuda_memory.hpp"
#include "gst/common/numbers_caps.hpp"
#include "gst/common/video_format.hpp"
#include "gst/spectrum/picture_writer.hpp"

#include <kfft/error.hpp>
#include <kfft/option_info.hpp>

#include <algorithm>
#include <initializer_list>

namespace kfft::gst {
namespace {

void merge(caps_ptr& into, caps_ptr more) {
    into.reset(gst_caps_merge(into.release(), more.release()));
}

/// Each video frame gives one picture, so both pads have one frame rate, unless the view is a still.
caps_ptr with_frame_rate(caps_ptr caps, const GstStructure* other, const option_set& settings) {
    const GValue* rate = gst_structure_get_value(other, "framerate");
    if (rate != nullptr && gst_structure_has_name(other, "video/x-raw") && !shows_whole_stream(settings))
        gst_caps_set_value(caps.get(), "framerate", rate);
    return caps;
}

/// Narrows the caps to the values that `wanted` has for these fields. The result may be empty.
caps_ptr narrowed(caps_ptr caps, const GstStructure* wanted, std::initializer_list<const char*> fields) {
    const caps_ptr demands(gst_caps_new_empty_simple(gst_structure_get_name(gst_caps_get_structure(caps.get(), 0))));
    gst_caps_set_features_simple(demands.get(), gst_caps_features_new_any());
    for (const char* field : fields)
        if (const GValue* value = gst_structure_get_value(wanted, field))
            gst_caps_set_value(demands.get(), field, value);
    return caps_ptr(gst_caps_intersect_full(caps.get(), demands.get(), GST_CAPS_INTERSECT_FIRST));
}

caps_ptr any_video_caps() {
    caps_ptr caps = readable_video_caps();
    merge(caps, readable_cuda_caps());
    return caps;
}

enum class demands { medium, all };

caps_ptr inputs_meeting(demands kept, const GstCaps* output, const option_set& settings) {
    const caps_ptr any_audio = readable_audio_caps();
    const caps_ptr any_video = any_video_caps();
    const bool keeps_channels =
        settings[opt::channel_mode] == channel_mode::separate && settings[opt::input_channel] == 0;
    const bool keeps_rate = settings[opt::input_rate] == 0;
    const bool takes_video = !settings.has_preset();

    const caps_ptr known = gst_caps_is_any(output) ? spectrum_source_caps() : caps_ptr(gst_caps_copy(output));
    caps_ptr inputs(gst_caps_new_empty());
    for (guint i = 0; i < gst_caps_get_size(known.get()); ++i) {
        const GstStructure* wanted = gst_caps_get_structure(known.get(), i);
        caps_ptr audio(gst_caps_copy(any_audio.get()));
        caps_ptr video(gst_caps_copy(any_video.get()));
        if (kept == demands::all)
            video = with_frame_rate(std::move(video), wanted, settings);
        if (kept == demands::all && gst_structure_has_name(wanted, numbers_media_type)) {
            if (keeps_rate)
                audio = narrowed(std::move(audio), wanted, {"rate"});
            if (keeps_channels)
                audio = narrowed(std::move(audio), wanted, {"channels"});
            video = narrowed(std::move(video), wanted, {"width", "height", "framerate", "pixel-aspect-ratio"});
        }
        const gchar* media = gst_structure_get_string(wanted, "media");
        if (g_strcmp0(media, "video") != 0 && !is_in_cuda_memory(known.get(), i))
            merge(inputs, std::move(audio));
        if (g_strcmp0(media, "audio") != 0 && takes_video)
            merge(inputs, std::move(video));
    }
    return inputs;
}

/// Fixes the offer's frame rate to that of a video input, if it can be.
bool follow_frame_rate(caps_ptr& offer, const GstCaps* input) {
    if (has_media_type(input, "video/x-raw"))
        offer = narrowed(std::move(offer), gst_caps_get_structure(input, 0), {"framerate"});
    return !gst_caps_is_empty(offer.get());
}

std::string field_text(const GstCaps* caps, guint index, const char* field) {
    const GValue* value = gst_structure_get_value(gst_caps_get_structure(caps, index), field);
    return value != nullptr ? text_ptr(gst_value_serialize(value)).get() : "any";
}

/// Fixes the format to the first of our own that is offered, and returns whether there was one.
bool prefer_own_format(GstStructure* picture, bool needs_alpha) {
    const caps_ptr own = picture_caps();
    const GValue* formats = gst_structure_get_value(gst_caps_get_structure(own.get(), 0), "format");
    const GValue* offered = gst_structure_get_value(picture, "format");
    for (guint i = 0; i < gst_value_list_get_size(formats); ++i) {
        const GValue* format = gst_value_list_get_value(formats, i);
        const auto* info = gst_video_format_get_info(gst_video_format_from_string(g_value_get_string(format)));
        if ((!needs_alpha || GST_VIDEO_FORMAT_INFO_HAS_ALPHA(info)) && gst_value_intersect(nullptr, format, offered)) {
            gst_structure_set_value(picture, "format", format);
            return true;
        }
    }
    return false;
}

caps_ptr fixed_picture(const GstCaps* input, caps_ptr offer, const option_set& settings) {
    GstStructure* picture = gst_caps_get_structure(offer.get(), 0);
    if (!prefer_own_format(picture, settings[opt::transparent]))
        prefer_own_format(picture, false);
    if (!has_media_type(input, "audio/x-raw") && !shows_whole_stream(settings))
        return nearest_picture(std::move(offer), video_info_of(input));
    return nearest_picture(std::move(offer), 1280, 720, shows_whole_stream(settings) ? 0 : 30);
}

}  // namespace

caps_ptr spectrum_sink_caps() {
    caps_ptr caps = readable_audio_caps();
    merge(caps, any_video_caps());
    return caps;
}

caps_ptr spectrum_source_caps() {
    caps_ptr caps = picture_caps();
    merge(caps, any_numbers_caps());
    merge(caps, any_tensors_caps());
    merge(caps, cuda_picture_caps());
    return caps;
}

bool prefers_numbers(const option_set& settings) {
    const option_set plain;
    const auto shapes_only_numbers = [&](const option_info& option) {
        return !overlap(option.jobs(settings), job_set::pictures) &&
               settings.text(option.name()) != plain.text(option.name());
    };
    return settings.has_preset() || std::ranges::any_of(option_info::all(job_set::numbers), shapes_only_numbers);
}

caps_ptr outputs_for(const GstCaps* input, const option_set& settings) {
    caps_ptr outputs(gst_caps_new_empty());
    if (gst_caps_is_empty(input))
        return outputs;
    if (prefers_numbers(settings)) {
        merge(outputs, any_numbers_caps());
        merge(outputs, any_tensors_caps());
    }
    if (gst_caps_is_any(input))
        merge(outputs, picture_caps());
    for (guint i = 0; i < gst_caps_get_size(input); ++i)
        merge(outputs, with_frame_rate(picture_caps(), gst_caps_get_structure(input, i), settings));
    merge(outputs, any_numbers_caps());
    merge(outputs, any_tensors_caps());
    if (gst_caps_can_intersect(input, any_video_caps().get()))
        merge(outputs, cuda_picture_caps());
    // Pictures at another frame rate cannot be made, but choose_output() can say why.
    merge(outputs, picture_caps());
    return outputs;
}

caps_ptr inputs_for(const GstCaps* output, const option_set& settings, GstCaps* filter) {
    return wanted_or_tolerated(inputs_meeting(demands::all, output, settings),
                               inputs_meeting(demands::medium, output, settings), filter);
}

caps_ptr choose_output(const GstCaps* input, const GstCaps* offers, const option_set& settings) {
    if (settings.has_preset() && !has_media_type(input, "audio/x-raw"))
        throw settings_error(
            "a preset describes audio features, but the input is video; select the audio or set preset=none");
    caps_ptr made;
    for (guint i = 0; i < gst_caps_get_size(offers); ++i) {
        caps_ptr offer(gst_caps_copy_nth(offers, i));
        if (has_media_type(offer.get(), "video/x-raw")) {
            if (shows_whole_stream(settings) || follow_frame_rate(offer, input))
                return fixed_picture(input, std::move(offer), settings);
            continue;
        }
        made = has_media_type(offer.get(), tensors_media_type)
                   ? with_dimensions_of(offer.get(), tensors_caps_for(input, settings))
                   : numbers_caps_for(input, settings);
        if (gst_caps_can_intersect(made.get(), offer.get()))
            return caps_ptr(gst_caps_fixate(gst_caps_intersect(made.get(), offer.get())));
    }
    if (!made)
        throw settings_error("downstream asks for pictures at a framerate of " + field_text(offers, 0, "framerate") +
                             ", but each video frame gives one picture, and the video has " +
                             field_text(input, 0, "framerate") +
                             "; leave framerate out of the caps, or put videorate in front");
    throw settings_error(std::string("downstream asks for ") + text_ptr(gst_caps_to_string(offers)).get() +
                         ", but the properties give " + text_ptr(gst_caps_to_string(made.get())).get() +
                         "; caps only choose the container, so set the properties to match: "
                         "input-rate gives another rate, and a videoscale in front another size");
}

}  // namespace kfft::gst
