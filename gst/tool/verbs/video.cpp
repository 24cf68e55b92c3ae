#include "gst/tool/files/marks.hpp"
#include "gst/tool/files/mp4_finish.hpp"
#include "gst/tool/files/output_file.hpp"
#include "gst/tool/files/text.hpp"
#include "gst/tool/verbs/live_view.hpp"
#include "gst/tool/verbs/verbs.hpp"

#include <cerrno>

namespace kfft::tool {
namespace {

struct encoder {
    /// The start of a pipeline's description, whose first word is the element.
    const char* description;
    /// Debian's name for what has it.
    const char* package;
    /// The samples that it puts in front of the sound without telling the muxer.
    unsigned delay = 0;
};

// The best comes first. Browsers play each of these. With B-frames, mp4mux cuts the end off a clip of varying rate.
constexpr encoder h264_encoders[] = {
    {"x264enc speed-preset=veryfast pass=qual quantizer=21 bitrate=50000 key-int-max=120 bframes=0"
     " ! video/x-h264,profile=high",
     "gstreamer1.0-plugins-ugly"},
    {"openh264enc bitrate=6000000 gop-size=120 ! h264parse", "gstreamer1.0-plugins-bad"},
};
constexpr encoder aac_encoders[] = {
    {"avenc_aac bitrate=192000", "gstreamer1.0-libav", 1024},
    {"fdkaacenc bitrate=192000", "gstreamer1.0-fdkaac", 2048},
    {"voaacenc bitrate=192000", "gstreamer1.0-plugins-bad", 1600},
};
constexpr encoder vpx_encoders[] = {
    {"vp9enc deadline=1 cpu-used=8 row-mt=true end-usage=cq cq-level=24 target-bitrate=6000000",
     "gstreamer1.0-plugins-good"},
    {"vp8enc deadline=1 cpu-used=8 end-usage=cq cq-level=10 target-bitrate=6000000", "gstreamer1.0-plugins-good"},
};
constexpr encoder webm_sound_encoders[] = {
    {"opusenc bitrate=160000", "gstreamer1.0-plugins-base"},
    {"vorbisenc quality=0.6", "gstreamer1.0-plugins-base"},
};

const encoder& first_installed(std::span<const encoder> encoders, const std::string& codec) {
    for (const encoder& one : encoders) {
        const std::string description = one.description;
        const std::string element = description.substr(0, description.find(' '));
        if (gst::object_ptr<GstElementFactory>(gst_element_factory_find(element.c_str())))
            return one;
    }
    throw file_error("no encoder for " + codec + " is installed; install " + encoders.front().package);
}

const encoder& sound_encoder(bool is_mp4) {
    return is_mp4 ? first_installed(aac_encoders, "AAC") : first_installed(webm_sound_encoders, "Opus or Vorbis");
}

live_view::ends ends_for(bool is_mp4, bool has_sound) {
    live_view::ends chosen;
    chosen.shared = std::string(is_mp4 ? "mp4mux faststart=true" : "webmmux") + " name=mux ! filesink name=file";
    chosen.pictures =
        std::string("videoconvert ! video/x-raw,format=I420,colorimetry=bt709 ! queue max-size-buffers=4 ! ") +
        (is_mp4 ? first_installed(h264_encoders, "H.264") : first_installed(vpx_encoders, "VP9 or VP8")).description +
        " ! mux.";
    if (has_sound)
        chosen.sound =
            std::string("audioconvert ! audioresample quality=8 ! audio/x-raw,channels=2,rate={48000,44100} ! ") +
            sound_encoder(is_mp4).description + " ! mux.";
    return chosen;
}

}  // namespace

void write_video(job& work) {
    const picture_size size = work.asked.size;
    if (size.width % 2 != 0 || size.height % 2 != 0 || size.width < 16 || size.height < 16)
        throw usage_error("a video needs a --size whose width and height are even, and at least 16");
    const bool is_mp4 = extension_of(work.file.output) == "mp4";
    // These two outlive the pipeline that writes them.
    std::optional<output_file> file;
    std::optional<output_file> waiting_room;
    live_view view(work, [&](bool has_sound) { return ends_for(is_mp4, has_sound); });

    file.emplace(work.file.output, work.asked.force);
    g_object_set(view.flow().element("file"), "location", file->descriptor_path().c_str(), nullptr);
    if (is_mp4) {
        // A browser can start at once if the index comes first, so the data waits in a second file.
        waiting_room.emplace(work.file.output, work.asked.force);
        g_object_set(view.flow().element("mux"), "faststart-file", waiting_room->descriptor_path().c_str(), nullptr);
    } else {
        g_object_set(view.flow().element("mux"), "writing-app", std::string(mark).c_str(), nullptr);
    }
    view.play([&](const bus_report& report) {
        if (report.source == "file" || (report.source == "mux" && report.domain == GST_RESOURCE_ERROR))
            file->fail(report.is(GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NO_SPACE_LEFT) ? g_strerror(ENOSPC)
                                                                                       : "the disk may be full");
        throw file_error("the video cannot be made; " + report.source + " says: " + report.text);
    });
    if (is_mp4)
        finish_mp4(*file, view.has_sound() ? sound_encoder(true).delay : 0);
    file->commit();
}

}  // namespace kfft::tool
