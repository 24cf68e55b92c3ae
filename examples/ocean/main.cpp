// Animated FFT water, in a window or in a file:
//     kfft-ocean [--wind 11] [--width 1280] [--height 720] [--seconds 10] [FILE.mp4 | FILE.webm | FILE.png]
#include "examples/ocean/sea.hpp"
#include "gst/gl/mapped_texture.hpp"

#include <iostream>

namespace {

using namespace kfft;
using error_ptr = std::unique_ptr<GError, gst::released_by<g_error_free>>;

constexpr int frame_rate = 30;

struct options {
    double wind = 11;
    gl::extent size{1280, 720};
    double seconds = 0;
    /// Empty for a window.
    std::string file;
};

options parse(int count, char** arguments) {
    options chosen;
    const GOptionEntry entries[] = {
        {"wind", 0, 0, G_OPTION_ARG_DOUBLE, &chosen.wind, "Wind speed, from 2 to 16 (11)", "M/S"},
        {"width", 0, 0, G_OPTION_ARG_INT, &chosen.size.width, "Width of the picture (1280)", "PIXELS"},
        {"height", 0, 0, G_OPTION_ARG_INT, &chosen.size.height, "Height of the picture (720)", "PIXELS"},
        {"seconds", 0, 0, G_OPTION_ARG_DOUBLE, &chosen.seconds, "Length (10 for a file, endless in a window)", "S"},
        {}};
    const std::unique_ptr<GOptionContext, gst::released_by<g_option_context_free>> parser(
        g_option_context_new("[FILE.mp4 | FILE.webm | FILE.png] - animated FFT water"));
    g_option_context_add_main_entries(parser.get(), entries, nullptr);
    g_option_context_add_group(parser.get(), gst_init_get_option_group());
    GError* failure = nullptr;
    if (!g_option_context_parse(parser.get(), &count, &arguments, &failure))
        throw error(error_ptr(failure)->message);
    if (count > 2)
        throw error("name one file, or none for a window");
    if (!(chosen.wind >= 2 && chosen.wind <= 16))
        throw error("--wind must be from 2 to 16");
    if (!(chosen.seconds >= 0 && chosen.seconds <= 86400))
        throw error("--seconds must be from 0 to 86400");
    if (std::min(chosen.size.width, chosen.size.height) < 2 || std::max(chosen.size.width, chosen.size.height) > 8192)
        throw error("--width and --height must be from 2 to 8192");
    chosen.file = count == 2 ? arguments[1] : "";
    if (chosen.file.ends_with(".mp4") && (chosen.size.width % 2 != 0 || chosen.size.height % 2 != 0))
        throw error("--width and --height must be even for an .mp4");
    if (!chosen.file.empty() && chosen.seconds == 0)
        chosen.seconds = 10;
    return chosen;
}

std::string sink_for(const std::string& file) {
    if (file.empty())
        return "glimagesink";
    const std::string video = "gldownload ! videoconvert ! video/x-raw,format=I420 ! ";
    if (file.ends_with(".mp4"))
        return video + "x264enc pass=qual quantizer=20 bitrate=50000 ! mp4mux ! filesink name=file";
    if (file.ends_with(".webm"))
        return video + "vp8enc target-bitrate=12000000 deadline=1 ! webmmux ! filesink name=file";
    if (file.ends_with(".png"))
        return "gldownload ! pngenc snapshot=true ! filesink name=file";
    throw error("the file's name must end in .mp4, .webm or .png");
}

/// Paints the sea over each blank texture that leaves the source.
class painter {
public:
    explicit painter(const options& chosen) : chosen_(chosen) {}
    ~painter() {
        if (gpu_)
            gpu_->release([this] { sea_.reset(); });
    }

    static GstPadProbeReturn on_buffer(GstPad* pad, GstPadProbeInfo* probe, gpointer self) {
        try {
            static_cast<painter*>(self)->paint(GST_PAD_PROBE_INFO_BUFFER(probe));
            return GST_PAD_PROBE_OK;
        } catch (const std::exception& failure) {
            GST_ELEMENT_ERROR(GST_PAD_PARENT(pad), RESOURCE, FAILED, ("%s", failure.what()), (nullptr));
            return GST_PAD_PROBE_DROP;
        }
    }

private:
    void paint(GstBuffer* buffer) {
        if (!gpu_)
            gpu_.emplace(GST_GL_BASE_MEMORY_CAST(gst_buffer_peek_memory(buffer, 0))->context);
        gpu_->run([&] {
            if (!sea_)
                sea_.emplace(*gpu_, chosen_.wind);
            const gl::mapped_texture picture(*gpu_, buffer, chosen_.size, GST_MAP_WRITE);
            sea_->paint(static_cast<double>(GST_BUFFER_PTS(buffer)) / GST_SECOND, picture.id(), chosen_.size);
        });
    }

    options chosen_;
    std::optional<gl::device> gpu_;
    std::optional<ocean::sea> sea_;
};

gst::object_ptr<GstElement> make_pipeline(const options& chosen) {
    const long frames = chosen.seconds > 0 ? std::max(1L, std::lround(chosen.seconds * frame_rate)) : -1;
    const std::string description = "gltestsrc name=source pattern=black num-buffers=" + std::to_string(frames) +
                                    " ! video/x-raw(memory:GLMemory),width=" + std::to_string(chosen.size.width) +
                                    ",height=" + std::to_string(chosen.size.height) +
                                    ",framerate=" + std::to_string(frame_rate) + "/1 ! " + sink_for(chosen.file);
    GError* failure = nullptr;
    gst::object_ptr<GstElement> pipeline(
        gst_parse_launch_full(description.c_str(), nullptr, GST_PARSE_FLAG_FATAL_ERRORS, &failure));
    if (failure != nullptr)
        throw error(error_ptr(failure)->message);
    if (const gst::object_ptr<GstElement> file{gst_bin_get_by_name(GST_BIN(pipeline.get()), "file")})
        g_object_set(file.get(), "location", chosen.file.c_str(), nullptr);
    return pipeline;
}

void play(const options& chosen) {
    const auto pipeline = make_pipeline(chosen);
    const gst::object_ptr<GstElement> source(gst_bin_get_by_name(GST_BIN(pipeline.get()), "source"));
    const gst::object_ptr<GstPad> pad(gst_element_get_static_pad(source.get(), "src"));
    painter water(chosen);
    gst_pad_add_probe(pad.get(), GST_PAD_PROBE_TYPE_BUFFER, painter::on_buffer, &water, nullptr);

    gst_element_set_state(pipeline.get(), GST_STATE_PLAYING);
    const std::unique_ptr<GstMessage, gst::mini_object_release> end(gst_bus_timed_pop_filtered(
        GST_ELEMENT_BUS(pipeline.get()), GST_CLOCK_TIME_NONE, GstMessageType(GST_MESSAGE_EOS | GST_MESSAGE_ERROR)));
    gst_element_set_state(pipeline.get(), GST_STATE_NULL);
    if (GST_MESSAGE_TYPE(end.get()) == GST_MESSAGE_ERROR) {
        GError* failure = nullptr;
        gst_message_parse_error(end.get(), &failure, nullptr);
        throw error(error_ptr(failure)->message);
    }
}

}  // namespace

int main(int count, char** arguments) {
    try {
        play(parse(count, arguments));
        return 0;
    } catch (const std::exception& failure) {
        std::cerr << "kfft-ocean: " << failure.what() << '\n';
        return 1;
    }
}
