// The readers feed the pipeline, so that ranges and faulty files are treated as for the other verbs.
#include "gst/tool/verbs/live_view.hpp"

#include "gst/tool/verbs/captions.hpp"
#include "gst/tool/verbs/raw_media.hpp"

#include <kfft/audio_painter.hpp>
#include <kfft/error.hpp>
#include <kfft/option_info.hpp>
#include <kfft/picture.hpp>

#include <gst/app/gstappsrc.h>

#include <algorithm>

extern "C" {
GST_PLUGIN_STATIC_DECLARE(kfft);
}

namespace kfft::tool {
namespace {

void register_plugin() {
    static std::once_flag once;
    std::call_once(once, gst_plugin_kfft_register);
}

/// The start of a description. GStreamer cannot mix channels that have no positions, so both sides get their mean.
std::string downmix_for(const GstAudioInfo& info) {
    if (info.channels <= 2 || !GST_AUDIO_INFO_IS_UNPOSITIONED(&info))
        return "";
    // Its converter would crash.
    if (info.channels >= 64)
        throw file_error("it has " + std::to_string(info.channels) + " channels, and GStreamer converts 63 at most");
    const std::string row = joined(std::vector(info.channels, "(float)" + decimal(1.0 / info.channels, 6)), ",");
    return "audioconvert mix-matrix=\"<<" + row + ">,<" + row +
           ">>\" ! audio/x-raw,channels=2,channel-mask=(bitmask)3 ! ";
}

}  // namespace

live_view::live_view(job& work, const std::function<ends(bool has_sound)>& choose_ends)
    : work_(work), accompaniment_(work.asked, work.file), options_(work.asked.options) {
    if (shows_whole_stream(options_))
        throw usage_error("view=" + options_.text(opt::view) +
                          " is one picture of the whole file; use kfft draw, or another view");
    if (!work.file.input.empty())
        open_input();
    if (!work.asked.background.empty())
        options_.suggest(opt::transparent, true);

    register_plugin();
    flow_.emplace(description(choose_ends(has_sound())));
    set_options();
}

void live_view::open_input() {
    const input& source = source_.emplace(work_);
    if (source.facts().is_still)
        throw file_error("it is a still picture; use kfft draw");
    is_piped_ = source.facts().is_piped;
    // The first buffers may not be typical of the bit rate.
    options_ = captioned_options(work_, source, false);
    if (!source.is_sound()) {
        frames_ = source.file();
        return open_accompaniment();
    }
    sound_ = &source.sound();
    options_ = options_for_clip(options_, sound_->format(),
                                picture_spec(work_.asked.size.width, work_.asked.size.height).set_frame_rate(30),
                                expected_length(work_, source.facts()).value_or(60));
    options_.suggest(opt::time_axis, time_labels::time);
}

void live_view::open_accompaniment() {
    try {
        if (frames_->container().first_stream(medium::audio) != nullptr && is_piped())
            throw file_error("a pipe can be read only once");
        if (!is_piped())
            accompanying_file_ = media_file::open(work_.file.input, medium::audio);
        if (accompanying_file_)
            sound_ = &accompanying_sound_.emplace(accompaniment_, *accompanying_file_);
    } catch (const file_error& problem) {
        work_.warn(std::string("going on without sound, since ") + problem.what());
    }
}

live_view::~live_view() {
    // These wake the feeders.
    flow_->stop();
    if (is_piped_)
        file_bytes::stop_waiting();
    for (std::thread& feeder : feeders_)
        feeder.join();
}

std::string live_view::description(const ends& chosen) const {
    const picture_size size = work_.asked.size;
    const std::string fed = " format=time block=true handle-segment-change=true ";
    const std::string sound =
        has_sound() ? downmix_for(audio_info_of(sound_->format(), sound_->is_planar())) + chosen.sound : "";
    // An encoder of pictures looks far ahead, and the sound must be able to wait for it.
    const std::string to_sound = " ! queue max-size-time=0 max-size-bytes=0 max-size-buffers=0 ! " + sound + " ";
    std::string text = chosen.shared + " ";
    if (frames_)
        text += (sound_ ? "appsrc name=sound" + fed + "! " + sound : "") + " appsrc name=frames" + fed;
    else if (sound_)
        text +=
            "appsrc name=sound" + fed + (has_sound() ? "! tee name=both" + to_sound + "both. ! queue " : "! queue ");
    else
        text += "autoaudiosrc name=microphone ! audioconvert ! audioresample ! queue ";
    text += "! kfftspectrum name=view ! video/x-raw,format=BGRA,pixel-aspect-ratio=1/1,width=" +
            std::to_string(size.width) + ",height=" + std::to_string(size.height);
    if (!work_.asked.background.empty())
        text +=
            " ! layers.sink_1  appsrc name=background format=time ! layers.sink_0"
            "  compositor name=layers background=black sink_0::repeat-after-eos=true sink_0::zorder=0 sink_1::zorder=1";
    return text + " ! " + chosen.pictures;
}

void live_view::set_options() {
    GObject* view = G_OBJECT(flow_->element("view"));
    for (const option_info& option : option_info::all()) {
        const char* name = option.name();
        if (!options_.is_set(name) || g_object_class_find_property(G_OBJECT_GET_CLASS(view), name) == nullptr)
            continue;
        if (option.type() == option_type::text)
            g_object_set(view, name, options_.text(name).c_str(), nullptr);
        else
            gst_util_set_object_arg(view, name, options_.text(name).c_str());
    }
}

void live_view::play(const std::function<void(const bus_report&)>& on_error) {
    // If it cannot start, the bus tells why.
    const bool has_started = gst_element_set_state(flow_->get(), GST_STATE_PLAYING) != GST_STATE_CHANGE_FAILURE;
    const auto feed = [&](void (live_view::*work)(), const char* source) {
        if (!has_started)
            return;
        feeders_.emplace_back([this, work, source] {
            if (flow_->guard([&] { (this->*work)(); }))
                gst_app_src_end_of_stream(GST_APP_SRC(flow_->element(source)));
        });
    };
    if (!work_.asked.background.empty())
        feed(&live_view::feed_background, "background");
    if (sound_)
        feed(&live_view::feed_sound, "sound");
    if (frames_)
        feed(&live_view::feed_frames, "frames");

    flow_->follow([&](GstMessage* message) {
        const GstMessageType type = GST_MESSAGE_TYPE(message);
        if (type == GST_MESSAGE_LATENCY)
            gst_bin_recalculate_latency(GST_BIN(flow_->get()));
        if (type == GST_MESSAGE_WARNING && GST_MESSAGE_SRC(message) == GST_OBJECT(flow_->element("view")))
            work_.warn(bus_report(message).text);
        if (type != GST_MESSAGE_ERROR)
            return type != GST_MESSAGE_EOS;
        const bus_report report(message);
        if (report.source == "view" && report.is(GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS))
            throw settings_error(report.text);
        on_error(report);
        return false;
    });
    flow_->stop();
}

void live_view::push(const char* source, gst::buffer_ptr buffer, const GstCaps* caps) {
    // Timestamps count from 0, as a new file's must, but the stream's time is that of the input.
    GstSegment segment;
    gst_segment_init(&segment, GST_FORMAT_TIME);
    segment.time = clock_time_of(work_.asked.range.start);
    const sample_ptr sample(gst_sample_new(buffer.get(), const_cast<GstCaps*>(caps), &segment, nullptr));
    if (gst_app_src_push_sample(GST_APP_SRC(flow_->element(source)), sample.get()) != GST_FLOW_OK)
        throw file_error("the pipeline has stopped");
}

void live_view::feed_background() {
    GstVideoInfo info;
    gst_video_info_set_format(&info, GST_VIDEO_FORMAT_BGRA, work_.asked.size.width, work_.asked.size.height);
    info.fps_n = 1;
    try {
        const std::vector<std::uint32_t> pixels = filling_picture(work_.asked.background, work_.asked.size);
        gst::buffer_ptr picture(gst_buffer_new_memdup(pixels.data(), info.size));
        picture->pts = 0;
        picture->duration = GST_MSECOND;
        push("background", std::move(picture), gst::caps_ptr(gst_video_info_to_caps(&info)).get());
    } catch (const file_error& problem) {
        throw file_error("the background " + work_.asked.background + ": " + problem.what());
    }
}

void live_view::feed_sound() {
    const GstAudioInfo info = audio_info_of(sound_->format(), sound_->is_planar());
    const gst::caps_ptr caps(gst_audio_info_to_caps(&info));
    gst_app_src_set_caps(GST_APP_SRC(flow_->element("sound")), caps.get());
    std::uint64_t samples = 0;
    const auto now = [&] { return gst_util_uint64_scale_int(samples, GST_SECOND, info.rate); };
    const sound_taker take = [&](const audio_block& block) {
        gst::buffer_ptr buffer(buffer_of(block, info));
        buffer->pts = now();
        samples += block.length;
        buffer->duration = now() - buffer->pts;
        push("sound", std::move(buffer), caps.get());
    };
    try {
        sound_->read(take);
    } catch (const empty_range&) {
        if (!frames_)
            throw;
        // An MP4 file with an empty track cannot be opened, so it gets a moment of silence.
        take({.length = std::size_t(info.rate / 50 + 1)});
    }
}

void live_view::feed_frames() {
    const double start = work_.asked.range.start;
    frame_reader(work_, *frames_).read([&](const timed_frame& frame) {
        const GstVideoInfo info = luma_info_of(frame.format, frames_->facts());
        gst::buffer_ptr buffer = buffer_of(frame.luma, frame.format, info);
        buffer->pts = clock_time_of(std::max(frame.time - start, 0.0));
        if (frame.duration > 0)
            buffer->duration = clock_time_of(frame.duration - std::max(start - frame.time, 0.0));
        push("frames", std::move(buffer), gst::caps_ptr(gst_video_info_to_caps(&info)).get());
    });
}

}  // namespace kfft::tool
