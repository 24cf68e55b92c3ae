// Races the elements' whole work on NV12 frames against the bare real FFT of that size, on one thread.
//   kfft-video-jobs WIDTH HEIGHT BACKEND ROUNDS JOB...
// A job is a piece of pipeline that starts with an element of kfft. Each gets a line with its seconds for a frame, and
// with those over the FFT's. Both are medians of rounds in which all take turns.
#include "bench/timing.hpp"

#include <kfft/kfft.hpp>

#include <gst/gst.h>
#include <gst/video/video.h>

#include <complex>
#include <iostream>
#include <random>
#include <string>
#include <vector>

namespace {

using namespace kfft;

constexpr int frames_per_turn = 12;

/// A wandering view of a texture whose power falls with frequency, as that of footage does.
std::vector<GstBuffer*> make_frames(const GstVideoInfo& info) {
    constexpr std::size_t count = 3;
    const auto width = std::size_t(info.width) + 2 * count;
    std::vector<float> texture(width * (std::size_t(info.height) + count + 1));
    std::mt19937 random(1);
    std::normal_distribution<float> noise(0, 3);
    for (std::size_t at = width; at < texture.size(); ++at)
        texture[at] = 0.497F * (texture[at - 1] + texture[at - width]) + noise(random);
    std::vector<GstBuffer*> frames;
    for (std::size_t index = 0; index < count; ++index) {
        std::vector<std::uint8_t> bytes(info.size, 128);
        for (std::size_t y = 0; y < std::size_t(info.height); ++y)
            for (std::size_t x = 0; x < std::size_t(info.width); ++x)
                bytes[y * std::size_t(info.stride[0]) + x] =
                    std::uint8_t(std::clamp(128 + texture[(y + index + 1) * width + x + 2 * index], 16.0F, 235.0F));
        frames.push_back(gst_buffer_new_memdup(bytes.data(), bytes.size()));
    }
    return frames;
}

/// Frames are pushed on the caller's thread, and end in a sink that does not wait.
class job {
public:
    job(const std::string& description, const std::string& backend, const GstVideoInfo& info) {
        GError* failure = nullptr;
        pipeline_ =
            gst_parse_launch(("identity name=in ! " + description + " ! fakesink async=false").c_str(), &failure);
        if (failure != nullptr)
            throw error(failure->message);
        GstElement* first = gst_bin_get_by_name(GST_BIN(pipeline_), "in");
        input_ = gst_element_get_static_pad(first, "sink");
        gst_util_set_object_arg(G_OBJECT(GST_PAD_PARENT(GST_PAD_PEER(first->srcpads->data))), "backend",
                                backend.c_str());
        gst_object_unref(first);
        // Nobody reads the messages.
        gst_bus_set_sync_handler(GST_ELEMENT_BUS(pipeline_), drop_message, nullptr, nullptr);
        gst_element_set_state(pipeline_, GST_STATE_PLAYING);
        GstSegment segment;
        gst_segment_init(&segment, GST_FORMAT_TIME);
        GstCaps* caps = gst_video_info_to_caps(&info);
        for (GstEvent* event :
             {gst_event_new_stream_start("frames"), gst_event_new_caps(caps), gst_event_new_segment(&segment)})
            gst_pad_send_event(input_, event);
        gst_caps_unref(caps);
    }

    void push(GstBuffer* frame) const {
        if (gst_pad_chain(input_, gst_buffer_ref(frame)) != GST_FLOW_OK)
            throw error("a job failed; GST_DEBUG=2 tells why");
    }

private:
    static GstBusSyncReply drop_message(GstBus*, GstMessage* message, gpointer) {
        gst_message_unref(message);
        return GST_BUS_DROP;
    }

    GstElement* pipeline_;
    GstPad* input_;
};

/// The first frames of a turn bring its memory back into the caches, and are not timed.
template <class Frame>
double time_turn(Frame do_frame) {
    std::vector<double> times(frames_per_turn);
    for (int frame = 0; frame < frames_per_turn; ++frame)
        times[frame] = bench::seconds_of([&] { do_frame(frame); });
    return bench::quantile({times.begin() + 3, times.end()}, 0.5);
}

void race(const std::vector<std::string>& words) {
    const std::size_t width = std::stoul(words[0]);
    const std::size_t height = std::stoul(words[1]);
    GstVideoInfo info;
    gst_video_info_set_format(&info, GST_VIDEO_FORMAT_NV12, guint(width), guint(height));
    info.fps_n = 30;
    const std::vector<GstBuffer*> frames = make_frames(info);
    std::vector<job> jobs;
    for (std::size_t word = 4; word < words.size(); ++word)
        jobs.emplace_back(words[word], words[2], info);

    using complex = std::complex<float>;
    const auto kind = backend_kind(option_set{{"backend", words[2]}}.number("backend"));
    auto bare = engine<complex, backend::dynamic<complex>>(backend::dynamic<complex>(kind, {.threads = 1}))
                    .make_real_plan_2d(height, width);
    std::vector<float, aligned_allocator<float>> samples(width * height);
    std::ranges::generate(samples, [random = std::mt19937(1)]() mutable { return float(random() % 256); });
    std::vector<complex, aligned_allocator<complex>> bins(bare.bin_count());

    std::vector<std::vector<double>> times(jobs.size());
    std::vector<std::vector<double>> ratios(jobs.size());
    for (std::size_t round = std::stoul(words[3]); round > 0; --round)
        for (std::size_t index = 0; index < jobs.size(); ++index) {
            const double fft = time_turn([&](int) { bare.forward(samples, bins); });
            times[index].push_back(time_turn([&](int frame) { jobs[index].push(frames[frame % frames.size()]); }));
            ratios[index].push_back(times[index].back() / fft);
        }
    for (std::size_t index = 0; index < jobs.size(); ++index)
        std::cout << bench::quantile(times[index], 0.5) << ' ' << bench::quantile(ratios[index], 0.5) << '\n';
}

}  // namespace

int main(int count, char** values) {
    try {
        gst_init(nullptr, nullptr);
        if (count < 6)
            throw error("usage: kfft-video-jobs WIDTH HEIGHT BACKEND ROUNDS JOB...");
        race({values + 1, values + count});
    } catch (const std::exception& reason) {
        std::cerr << reason.what() << '\n';
        return 1;
    }
}
