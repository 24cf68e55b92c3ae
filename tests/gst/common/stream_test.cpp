// How kfftspectrum follows a stream: time, draining, flushing, latency and renegotiation.
#include "harness.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <random>
#include <thread>

namespace kfft::test {
namespace {

GstClockTime time_of(std::uint64_t sample, int rate = 48000) {
    return gst_util_uint64_scale_int(sample, GST_SECOND, rate);
}

GstSegment last_segment(const harness& element) {
    const gst::event_ptr event(gst_pad_get_sticky_event(element.get()->sinkpad, GST_EVENT_SEGMENT, 0));
    GstSegment segment;
    gst_event_copy_segment(event.get(), &segment);
    return segment;
}

TEST(Stream, BufferSizeChangesNoByteAndNoTimestamp) {
    const samples sound = noise(480000);
    const auto whole = analyse("", sound);
    ASSERT_EQ(whole.size(), 938U);
    for (const std::size_t piece : {1, 441}) {
        harness element("kfftspectrum", audio_caps());
        element.push(sound, 0, piece);
        EXPECT_TRUE(element.finish() == whole) << piece;
    }
}

TEST(Stream, TimeIsTheAnchorPlusTheWindowsCentre) {
    for (const std::size_t centre : {0, 1024}) {
        harness element(centre == 0 ? "kfftspectrum" : "kfftspectrum padding=none", audio_caps(44100));
        element.push(noise(30000), 86400 * GST_SECOND, 1000);
        const auto frames = element.finish();
        ASSERT_GT(frames.size(), 50U);
        for (std::size_t k = 0; k < frames.size(); ++k) {
            EXPECT_EQ(frames[k].time, 86400 * GST_SECOND + time_of(centre + k * 512, 44100));
            EXPECT_EQ(frames[k].discont, k == 0);
        }
    }
}

TEST(Stream, MissingAndJitteringTimestampsChangeNothing) {
    const samples sound = noise(20000);
    harness untimed("kfftspectrum", audio_caps());
    untimed.push(sound, GST_CLOCK_TIME_NONE, 500);
    harness jittering("kfftspectrum", audio_caps());
    for (std::size_t at = 0; at < sound.size(); at += 500)
        jittering.push(std::span(sound).subspan(at, 500), time_of(at) + at / 500 % 3 * 9 * GST_MSECOND);
    EXPECT_TRUE(untimed.finish() == analyse("", sound));
    EXPECT_TRUE(jittering.finish() == analyse("", sound));
}

TEST(Stream, BytesCutInMidSampleAreJoined) {
    const samples sound = noise(5000);
    harness element("kfftspectrum", audio_caps());
    GstSegment bytes;
    gst_segment_init(&bytes, GST_FORMAT_BYTES);
    element.send(gst_event_new_segment(&bytes));
    for (std::size_t at = 0; at < 20000; at += 125)
        element.push(buffer_of(reinterpret_cast<const char*>(sound.data()) + at, 125, GST_CLOCK_TIME_NONE));
    EXPECT_TRUE(element.finish() == analyse("", sound));
    EXPECT_EQ(last_segment(element).format, GST_FORMAT_TIME);
}

TEST(Stream, LastFrameReachesASinkWhenItsCentreIsTheSegmentsStop) {
    harness element("kfftspectrum", audio_caps());
    element.send_segment(0, time_of(5120));
    element.push(noise(5120));
    const auto frames = element.finish();
    ASSERT_EQ(frames.size(), 11U);
    EXPECT_EQ(frames.back().time, time_of(5120));
    const GstSegment segment = last_segment(element);
    EXPECT_TRUE(gst_segment_clip(&segment, GST_FORMAT_TIME, frames.back().time,
                                 frames.back().time + frames.back().duration, nullptr, nullptr));
}

TEST(Stream, LastBufferTellsWhereTheSamplesEnded) {
    for (const std::string properties : {"", "frames-per-buffer=4", "unit=complex hop-size=2000"}) {
        const auto buffers = analyse(properties, noise(5500));
        for (const output& buffer : buffers)
            EXPECT_EQ(buffer.marker, &buffer == &buffers.back()) << properties;
        EXPECT_EQ(buffers.back().time + buffers.back().duration, time_of(5500)) << properties;
    }
    EXPECT_EQ(analyse("frames-per-buffer=4", noise(5500)).back().values().size(), 3U * 1025);
}

TEST(Stream, SamplesOutsideTheSegmentAreLeftOutAndItsRateScalesNothing) {
    const samples sound = noise(48000);
    harness element("kfftspectrum", audio_caps());
    element.send_segment(250 * GST_MSECOND, 500 * GST_MSECOND, 2);
    element.push(sound, 0, 700);
    auto expected = analyse("", std::span(sound).subspan(12000, 12000));
    for (output& frame : expected)
        frame.time += 250 * GST_MSECOND;
    EXPECT_TRUE(element.finish() == expected);
}

TEST(Stream, EveryBreakDrainsAsTheEndDoes) {
    const samples sound = noise(3000);
    const auto expected = analyse("", sound);
    using action = void (*)(harness&);
    const action breaks[] = {
        [](harness& element) { element.send(gst_event_new_segment_done(GST_FORMAT_TIME, 0)); },
        [](harness& element) { element.send_segment(GST_SECOND); },
        [](harness& element) { element.send(gst_event_new_gap(time_of(3000), GST_SECOND)); },
        [](harness& element) { element.set_input(audio_caps(44100)); },
        [](harness& element) { element.set_input(video_caps("GRAY8", 8, 8)); },
        [](harness& element) { element.push(noise(2), 5 * GST_SECOND, 1); },
        [](harness& element) {
            gst::buffer_ptr buffer = buffer_of("\0\0\0", 4, time_of(3000));
            GST_BUFFER_FLAG_SET(buffer.get(), GST_BUFFER_FLAG_DISCONT);
            element.push(std::move(buffer));
        },
        [](harness& element) {
            element.set("window", "hamming");
            element.push(noise(1), time_of(3000));
        },
    };
    for (const action& interrupt : breaks) {
        harness element("kfftspectrum", audio_caps());
        element.push(sound);
        interrupt(element);
        EXPECT_TRUE(element.pull() == expected) << "break " << &interrupt - breaks;
    }
}

TEST(Stream, GapEventReachesTheSinkAndTimeGoesOnAfterIt) {
    harness element("kfftspectrum", audio_caps());
    element.send(gst_event_new_gap(0, GST_SECOND));
    GstEventType last = GST_EVENT_UNKNOWN;
    while (const gst::event_ptr event{gst_harness_try_pull_event(element.get())})
        last = GST_EVENT_TYPE(event.get());
    EXPECT_EQ(last, GST_EVENT_GAP);
    element.push(noise(1), GST_CLOCK_TIME_NONE);
    EXPECT_EQ(element.finish().at(0).time, GST_SECOND);
}

TEST(Stream, GapBufferIsSilence) {
    const samples sound = noise(3000);
    harness element("kfftspectrum", audio_caps());
    gst::buffer_ptr buffer = buffer_of(sound.data(), 12000);
    GST_BUFFER_FLAG_SET(buffer.get(), GST_BUFFER_FLAG_GAP);
    element.push(std::move(buffer));
    EXPECT_TRUE(element.finish() == analyse("", samples(3000)));
}

TEST(Stream, SeekLeavesNothingOfTheSoundBefore) {
    harness element("kfftspectrum smoothing=1", audio_caps());
    element.push(sine(10000, 1 / 48.0));
    EXPECT_FALSE(element.pull().empty());
    element.flush();
    element.send_segment(7 * GST_SECOND);
    EXPECT_TRUE(element.pull().empty());
    const samples after = sine(1024, 3 / 48.0);
    element.push(after, 7 * GST_SECOND);
    const auto frames = element.pull();
    ASSERT_EQ(frames.size(), 1U);
    EXPECT_EQ(frames[0].time, 7 * GST_SECOND);
    EXPECT_TRUE(frames[0].discont);
    EXPECT_EQ(frames[0].bytes, analyse("smoothing=1", after)[0].bytes);
}

TEST(Stream, ReversePlaybackAnalysesEachRunForwards) {
    harness element("kfftspectrum hop-size=480", audio_caps());
    element.send_segment(0, GST_SECOND, -1);
    for (const int step : {3, 2, 1})
        element.push(noise(720), step * 15 * GST_MSECOND);
    std::vector<GstClockTime> milliseconds;
    for (const output& frame : element.finish())
        milliseconds.push_back(frame.time / GST_MSECOND);
    EXPECT_EQ(milliseconds, (std::vector<GstClockTime>{45, 55, 30, 40, 15, 25}));
}

TEST(Stream, MaxFreqClampsWhenTheRateFalls) {
    harness element("kfftspectrum max-freq=20000", audio_caps());
    EXPECT_EQ(element.field("max-freq"), "20000");
    element.push(noise(4800));
    element.set_input(audio_caps(16000));
    EXPECT_EQ(element.push(noise(1600), 100 * GST_MSECOND), GST_FLOW_OK);
    EXPECT_EQ(element.field("max-freq"), "8000");
    EXPECT_EQ(element.finish().back().values().size(), 1025U);
}

TEST(Stream, ReportedLatencyIsTheOneMeasured) {
    const std::string pictures = "video/x-raw,width=64,height=32,framerate=25/1";
    for (const auto& setup : std::vector<std::pair<std::string, std::string>>{{"", numbers},
                                                                              {"padding=reflect", numbers},
                                                                              {"padding=none window-size=777", numbers},
                                                                              {"frames-per-buffer=3", numbers},
                                                                              {"unit=complex hop-size=2000", numbers},
                                                                              {"", pictures}}) {
        harness element("kfftspectrum " + setup.first, audio_caps(), setup.second);
        EXPECT_EQ(element.messages(GST_MESSAGE_LATENCY).size(), 1U);
        gst_harness_set_upstream_latency(element.get(), GST_SECOND);
        std::size_t pushed = 0;
        while (gst_harness_buffers_received(element.get()) == 0 && pushed < 10000)
            element.push(samples(1), time_of(pushed++));
        const GstClockTime measured = time_of(pushed) - element.pull().at(0).time;
        EXPECT_NEAR(double(gst_harness_query_latency(element.get()) - GST_SECOND), double(measured), 2) << setup.first;
    }
}

TEST(Stream, LateNumbersAreNeverDropped) {
    harness element("kfftspectrum", audio_caps());
    gst_harness_push_upstream_event(element.get(),
                                    gst_event_new_qos(GST_QOS_TYPE_UNDERFLOW, 2, GST_SECOND, GST_SECOND));
    element.push(noise(5000));
    EXPECT_EQ(element.finish().size(), 10U);
}

TEST(Stream, OnlyPushingIsOffered) {
    const harness element("kfftspectrum", audio_caps());
    const std::unique_ptr<GstQuery, gst::mini_object_release> query(gst_query_new_scheduling());
    ASSERT_TRUE(gst_pad_peer_query(element.get()->sinkpad, query.get()));
    EXPECT_TRUE(gst_query_has_scheduling_mode(query.get(), GST_PAD_MODE_PUSH));
    EXPECT_FALSE(gst_query_has_scheduling_mode(query.get(), GST_PAD_MODE_PULL));
}

TEST(Stream, PropertyThatLeavesTheCapsAloneStillApplies) {
    harness element("kfftspectrum padding=none", audio_caps());
    const samples tone = sine(2048, 0.125);
    element.push(tone);
    element.set("smoothing", "10");
    element.push(tone, time_of(2048));
    const auto frames = element.finish();
    ASSERT_EQ(frames.size(), 2U);
    EXPECT_LT(frames[1].values()[256], frames[0].values()[256] - 20);
}

TEST(Stream, PresetForAnotherRateAppliesAtOnce) {
    harness element("kfftspectrum", audio_caps());
    element.set("preset", "kaldi");
    EXPECT_EQ(element.push(noise(4800)), GST_FLOW_OK);
    EXPECT_EQ(element.field("bins"), "80");
    EXPECT_EQ(element.field("rate"), "16000");
}

TEST(Stream, BuffersFitTheirCapsThroughRandomChanges) {
    std::minstd_rand random(5);
    harness element("kfftspectrum legend=false", audio_caps());
    const samples sound = noise(4000);
    std::size_t checked = 0;
    for (std::uint64_t step = 0; step < 600; ++step) {
        const std::string size = std::to_string(16 << random() % 3);
        switch (random() % 8) {
        case 0: element.set("fft-size", size + "0"); break;
        case 1: element.set("unit", random() % 2 == 0 ? "db" : "power"); break;
        case 2: element.set_output(numbers); break;
        case 3: element.set_output("video/x-raw,format=BGRx,height=8,width=" + size); break;
        case 4: element.set_input(audio_caps(random() % 2 == 0 ? 48000 : 8000, int(1 + random() % 2))); break;
        case 5:
            // Negotiation fails halfway while the source pad is flushing.
            gst_pad_push_event(GST_PAD_PEER(element.get()->sinkpad), gst_event_new_flush_start());
            element.push(sound, step * GST_SECOND);
            element.flush();
            element.send_segment(0);
            break;
        default:
            ASSERT_EQ(element.push(sound, step * GST_SECOND), GST_FLOW_OK) << "step " << step;
            element.send(gst_event_new_gap(step * GST_SECOND, 1));
            const std::string bins = element.field("bins");
            const std::size_t values = bins.empty() ? 8 * std::stoul(element.field("width")) : std::stoul(bins);
            ASSERT_EQ(element.pull().back().bytes.size(), 4 * values) << "step " << step;
            ++checked;
        }
    }
    EXPECT_GT(checked, 100U);
    EXPECT_EQ(element.error(), "");
}

TEST(Stream, PropertiesMayChangeFromAnotherThread) {
    for (const std::string& container : {numbers, std::string("video/x-raw,width=160,height=90")}) {
        harness element("kfftspectrum", audio_caps(), container);
        std::atomic<bool> done = false;
        std::thread changer([&] {
            for (unsigned turn = 0; !done; ++turn) {
                element.set("fft-size", std::to_string(256 + turn % 5 * 100));
                element.set("freq-scale", turn % 3 == 0 ? "mel" : "linear");
                element.set("view", turn % 2 == 0 ? "bars" : "spectrogram");
                std::this_thread::yield();
            }
        });
        EXPECT_EQ(element.push(noise(48000), 0, 480), GST_FLOW_OK);
        done = true;
        changer.join();
        EXPECT_GE(element.finish().size(), 30U);
        EXPECT_EQ(element.error(), "");
    }
}

}  // namespace
}  // namespace kfft::test
