// How kfftspectrum negotiates, times and stores pictures. What they show is tested with the painters.
#include "harness.hpp"

#include "gst/common/video_format.hpp"

#include <gst/video/video.h>
#include <gtest/gtest.h>

namespace kfft::test {
namespace {

const std::string small = "video/x-raw,width=64,height=32";

std::vector<output> paint(const std::string& properties, const std::string& caps, const samples& sound,
                          std::size_t piece = 1 << 30) {
    harness element("kfftspectrum legend=false " + properties, audio_caps(), caps);
    element.push(sound, 0, piece);
    return element.finish();
}

TEST(Pictures, KeepTheSizeOfTheirCapsInALargerBuffer) {
    start_gstreamer();
    GstVideoInfo info;
    gst_video_info_set_format(&info, GST_VIDEO_FORMAT_I420, 30, 9);
    const gst::buffer_ptr buffer(gst_buffer_new_allocate(nullptr, 4096, nullptr));
    gst_buffer_add_video_meta(buffer.get(), GST_VIDEO_FRAME_FLAG_NONE, GST_VIDEO_FORMAT_I420, 64, 16);
    gst::mapped_frame frame(buffer.get(), info, GST_MAP_WRITE);
    EXPECT_EQ(frame.get()->info.width, 30);
    EXPECT_EQ(frame.get()->info.height, 9);
    EXPECT_EQ(frame.get()->info.stride[0], 64);
}

TEST(Pictures, ArePreferredAtTheDefaultSizeAndRate) {
    const harness audio("kfftspectrum", audio_caps(), "ANY");
    EXPECT_EQ(audio.field("width") + "x" + audio.field("height") + "@" + audio.field("framerate"), "1280x720@30/1");
    const harness video("kfftspectrum", video_caps("P010_10LE", 451, 300, "179/6"), "ANY");
    EXPECT_EQ(video.field("width") + "x" + video.field("height") + "@" + video.field("framerate"), "451x300@179/6");
    EXPECT_EQ(harness("kfftspectrum preset=librosa", audio_caps(), "ANY").field("bins"), "128");
}

TEST(Pictures, OfVideoKeepItsProportionsWhenOneSideIsAskedFor) {
    EXPECT_EQ(harness("kfftspectrum", video_caps("GRAY8", 320, 180), "video/x-raw,width=160").field("height"), "90");
    EXPECT_EQ(harness("kfftspectrum", video_caps("GRAY8", 320, 180), "video/x-raw,height=360").field("width"), "640");
}

TEST(Pictures, TenSecondsAtSixtyGiveSixHundredAtAnySampleRate) {
    for (const int rate : {8000, 22050, 35467, 44100}) {
        harness element("kfftspectrum legend=false", audio_caps(rate), small + ",framerate=60/1");
        element.push(samples(10 * rate), 0, 1000);
        const auto pictures = element.finish();
        ASSERT_EQ(pictures.size(), 600U) << rate;
        EXPECT_EQ(pictures[599].time, 599 * GST_SECOND / 60);
        EXPECT_EQ(pictures[599].time + pictures[599].duration, 10 * GST_SECOND);
    }
}

TEST(Pictures, BufferSizeChangesNoPixel) {
    const samples sound = noise(24000);
    EXPECT_TRUE(paint("span=1", small, sound, 441) == paint("span=1", small, sound));
}

TEST(Pictures, EveryFormatShowsTheSamePicture) {
    const samples sound = noise(4800);
    const std::string size = "video/x-raw,width=33,height=17,format=";
    const std::string bgrx = paint("span=0.1", size + "BGRx", sound).back().bytes;
    const std::string rgba = paint("span=0.1", size + "RGBA", sound).back().bytes;
    const std::string rgb = paint("span=0.1", size + "RGB", sound).back().bytes;
    const std::string i420 = paint("span=0.1", size + "I420", sound).back().bytes;
    for (std::size_t y = 0; y < 17; ++y)
        for (std::size_t x = 0; x < 33; ++x) {
            const std::string pixel = rgba.substr(4 * (33 * y + x), 4);
            ASSERT_EQ(bgrx.substr(4 * (33 * y + x), 3), (std::string{pixel[2], pixel[1], pixel[0]}));
            ASSERT_EQ(rgb.substr(100 * y + 3 * x, 3) + "\xff", pixel);
            const double luma = 0.299 * guint8(pixel[0]) + 0.587 * guint8(pixel[1]) + 0.114 * guint8(pixel[2]);
            ASSERT_NEAR(guint8(i420[36 * y + x]), 16 + luma * 219 / 255, 2);
        }
}

TEST(Pictures, ResizeKeepsPendingAudioAndTime) {
    const samples sound = sine(48000, 0.1);
    harness element("kfftspectrum legend=false view=bars", audio_caps(), small);
    element.push(std::span(sound).first(20000));
    element.set_output("video/x-raw,width=48,height=20");
    element.push(std::span(sound).subspan(20000), 20000 * GST_SECOND / 48000);
    const auto pictures = element.finish();
    ASSERT_EQ(pictures.size(), 30U);
    for (std::size_t k = 0; k < 30; ++k)
        EXPECT_EQ(pictures[k].time, k * GST_SECOND / 30);
    EXPECT_EQ(pictures.front().bytes.size(), 64U * 32 * 4);
    EXPECT_EQ(pictures.back().bytes.size(), 48U * 20 * 4);
}

TEST(Pictures, LateOnesAreSkippedButTheirSoundIsNot) {
    const samples sound = noise(48000);
    harness element("kfftspectrum legend=false span=1", audio_caps(), small);
    gst_harness_push_upstream_event(element.get(), gst_event_new_qos(GST_QOS_TYPE_UNDERFLOW, 2, 0, 510 * GST_MSECOND));
    element.push(sound, 0, 1000);
    const auto pictures = element.finish();
    EXPECT_EQ(pictures.size(), 15U);
    EXPECT_EQ(element.messages(GST_MESSAGE_QOS).size(), 15U);
    EXPECT_TRUE(pictures.back() == paint("span=1", small, sound).back());
}

TEST(Pictures, OverviewIsOnePictureAtTheEndAcrossBreaks) {
    harness element("kfftspectrum view=overview legend=false colormap=gray", audio_caps(), small + ",format=BGRx");
    element.push(noise(48000));
    element.set_input(audio_caps(16000));
    element.push(noise(16000), 2 * GST_SECOND);
    EXPECT_TRUE(element.pull().empty());
    const auto pictures = element.finish();
    ASSERT_EQ(pictures.size(), 1U);
    EXPECT_EQ(pictures[0].duration, 3 * GST_SECOND);
    const auto grey_at = [&](std::size_t x) { return guint8(pictures[0].bytes[4 * (30 * 64 + x)]); };
    EXPECT_GT(grey_at(10), 100);
    EXPECT_EQ(grey_at(32), 0) << "the hole from 1 s to 2 s";
    EXPECT_GT(grey_at(54), 100);
}

TEST(Pictures, OverviewOfAlmostNothingAndOfNothing) {
    EXPECT_EQ(paint("view=overview", small, noise(100)).size(), 1U);
    EXPECT_TRUE(paint("view=overview", small, {}).empty());
}

TEST(Pictures, VideoKeepsItsTimesAndFollowsANewFrameSize) {
    harness element("kfftspectrum", video_caps("GRAY8", 16, 8, "0/1"), "video/x-raw");
    const samples pixels = noise(256);
    element.push(buffer_of(pixels.data(), 16 * 8, GST_CLOCK_TIME_NONE));
    element.set_input(video_caps("RGBA", 12, 12));
    element.push(buffer_of(pixels.data(), 12 * 12 * 4, GST_SECOND));
    const auto pictures = element.finish();
    ASSERT_EQ(pictures.size(), 2U);
    EXPECT_EQ(pictures[0].time, GST_CLOCK_TIME_NONE);
    EXPECT_EQ(pictures[1].time, GST_SECOND);
    EXPECT_EQ(pictures[1].bytes.size(), 12U * 12 * 4);
}

TEST(Pictures, UpstreamMayPadItsRows) {
    const harness element("kfftspectrum", video_caps("I420", 16, 8), "video/x-raw");
    const gst::caps_ptr caps(gst_pad_get_current_caps(element.get()->srcpad));
    const std::unique_ptr<GstQuery, gst::mini_object_release> query(gst_query_new_allocation(caps.get(), TRUE));
    ASSERT_TRUE(gst_pad_peer_query(element.get()->srcpad, query.get()));
    EXPECT_TRUE(gst_query_find_allocation_meta(query.get(), GST_VIDEO_META_API_TYPE, nullptr));
}

}  // namespace
}  // namespace kfft::test
