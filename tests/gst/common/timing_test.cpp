// Time over long streams, in reverse, and in live pipelines.
#include "harness.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace kfft::test {
namespace {

/// More samples than 32 bits count, from a source that sums its rounded durations.
void push_28_hours(harness& element) {
    constexpr GstClockTime duration = 1000003 * GST_SECOND / 44100;
    for (GstClockTime time = 0; time < 28 * 3600 * GST_SECOND; time += duration) {
        gst::buffer_ptr silence = buffer_of(nullptr, 0, time);
        GST_BUFFER_FLAG_SET(silence.get(), GST_BUFFER_FLAG_GAP);
        silence->duration = duration;
        ASSERT_EQ(element.push(std::move(silence)), GST_FLOW_OK);
    }
}

TEST(LongStream, NumbersAndPicturesDoNotDriftInADay) {
    struct pace {
        std::string container;
        std::uint64_t numerator, denominator;
    };
    for (const pace& each :
         {pace{numbers, 441001, 44100}, pace{"video/x-raw,width=4,height=4,framerate=30/1001", 1001, 30}}) {
        harness element("kfftspectrum fft-size=2048 hop-size=441001 legend=false", audio_caps(44100), each.container);
        push_28_hours(element);
        const auto outputs = element.pull();
        ASSERT_GE(outputs.back().time, 27 * 3600 * GST_SECOND);
        for (std::size_t k = 0; k < outputs.size(); ++k) {
            ASSERT_EQ(outputs[k].time, gst_util_uint64_scale(k * each.numerator, GST_SECOND, each.denominator)) << k;
            ASSERT_EQ(outputs[k].discont, k == 0) << k;
        }
    }
}

TEST(LongStream, ReadingsDoNotDriftInADay) {
    harness element("kfftmeter fft-size=2048 hop-size=441001 interval=10000010000", audio_caps(44100), "audio/x-raw");
    push_28_hours(element);
    const auto readings = element.messages(GST_MESSAGE_ELEMENT);
    ASSERT_GT(readings.size(), 10000U);
    guint64 last = 0;
    gst_structure_get_uint64(gst_message_get_structure(readings.back().get()), "timestamp", &last);
    EXPECT_NEAR(double(last), double(readings.size() - 1) * 10000010000, 0.5e9 / 44100);
}

TEST(Latency, ReportedIsTheLongestWaitOfAnyBuffer) {
    constexpr GstClockTime sample = GST_SECOND / 8000;
    std::minstd_rand random(3);
    const auto any = [&](const std::vector<std::string>& words) { return " " + words[random() % words.size()]; };
    for (int trial = 0; trial < 60; ++trial) {
        const bool is_picture = trial % 3 == 0;
        std::string line = "kfftspectrum legend=false";
        line += any({"fft-size=64", "fft-size=101", "fft-size=128 window-size=33"});
        line += any({"", "hop-size=7", "hop-size=150"});
        line += any({"", "padding=reflect", "padding=none", "drop-last-frame=true"});
        line += is_picture ? any({"", "view=bars", "reassign=true"}) : any({"", "frames-per-buffer=3", "unit=complex"});
        harness element(line, audio_caps(8000),
                        is_picture ? "video/x-raw,width=8,height=8,framerate=60000/1001" : numbers);
        GstClockTime longest = 0;
        for (GstClockTime time = 0; time < 1500 * sample; time += sample) {
            element.push(samples(1), time);
            for (const output& each : element.pull())
                longest = std::max(longest, time + sample - each.time);
        }
        // A picture can end between two samples.
        EXPECT_NEAR(double(gst_harness_query_latency(element.get())), double(longest), is_picture ? sample : 0) << line;
    }
}

TEST(Latency, ChangeIsPostedAndAnUnboundedMaximumStays) {
    harness element("kfftspectrum", audio_caps());
    element.push(noise(10));
    static_cast<void>(element.messages(GST_MESSAGE_LATENCY));
    element.set("fft-size", "9600");
    element.push(noise(10), GST_CLOCK_TIME_NONE);
    EXPECT_EQ(element.messages(GST_MESSAGE_LATENCY).size(), 1U);

    const std::unique_ptr<GstQuery, gst::mini_object_release> query(gst_query_new_latency());
    ASSERT_TRUE(gst_pad_peer_query(element.get()->sinkpad, query.get()));
    gboolean live = FALSE;
    GstClockTime least = 0;
    GstClockTime most = 0;
    gst_query_parse_latency(query.get(), &live, &least, &most);
    EXPECT_TRUE(live);
    EXPECT_EQ(least, 100 * GST_MSECOND);
    EXPECT_EQ(most, GST_CLOCK_TIME_NONE);
}

/// The durations of the pictures for two runs, of which the later comes first.
std::vector<GstClockTime> pictures_in_reverse(const std::string& size, GstClockTime run) {
    harness element("kfftspectrum legend=false", audio_caps(8000), "video/x-raw,format=BGRx,framerate=25/1," + size);
    element.send_segment(0, 2 * run, -1);
    for (const GstClockTime start : {run, GstClockTime{0}})
        element.push(noise(run * 8000 / GST_SECOND), start, 700);
    element.send(gst_event_new_eos());

    std::vector<GstClockTime> durations;
    GstClockTime shown_from = 2 * run;
    while (const gst::buffer_ptr picture{gst_harness_try_pull(element.get())}) {
        EXPECT_EQ(picture->pts + picture->duration, shown_from);
        shown_from = picture->pts;
        durations.push_back(picture->duration);
    }
    EXPECT_EQ(shown_from, 0U);
    return durations;
}

TEST(Reverse, PicturesComeInTheOrderThatASinkShowsThem) {
    EXPECT_EQ(pictures_in_reverse("width=16,height=16", GST_SECOND), std::vector(50, 40 * GstClockTime{GST_MSECOND}));
}

TEST(Reverse, RunTooLongToHoldGivesFewerPicturesThatLastLonger) {
    // Eight of these fill the store.
    EXPECT_EQ(pictures_in_reverse("width=2048,height=2048", 400 * GST_MSECOND),
              std::vector(10, 80 * GstClockTime{GST_MSECOND}));
}

TEST(Reverse, OverviewWarnsOnceAndShowsOnlyWhatWasPlayedForwards) {
    const auto overview = [](bool with_reverse) {
        harness element("kfftspectrum view=overview", audio_caps(8000), "video/x-raw,width=320,height=180");
        element.push(sine(8000, 0.1));
        if (with_reverse) {
            element.send_segment(0, 2 * GST_SECOND, -1);
            element.push(noise(8000), GST_SECOND);
            element.push(noise(8000), 0);
        }
        const auto pictures = element.finish();
        EXPECT_EQ(element.messages(GST_MESSAGE_WARNING).size(), with_reverse ? 1U : 0U);
        return pictures.at(0).bytes;
    };
    EXPECT_TRUE(overview(true) == overview(false));
}

TEST(Segment, UnstampedBufferFollowsOneThatLayBeforeIt) {
    harness element("kfftspectrum fft-size=80 hop-size=80 padding=none", audio_caps(8000));
    element.send_segment(GST_SECOND);
    element.push(noise(4000), 0);
    element.push(noise(8000), GST_CLOCK_TIME_NONE);
    EXPECT_EQ(element.finish().size(), 4000U / 80);
}

TEST(Unlinked, AnalysisGoesOnUntilAPeerReturns) {
    const samples sound = noise(48000);
    for (const std::string& container : {numbers, std::string("video/x-raw,width=64,height=32,framerate=25/1")}) {
        const auto last_output = [&](bool interrupted) {
            harness element("kfftspectrum smoothing=1 span=2", audio_caps(), container);
            const gst::object_ptr<GstPad> source(gst_pad_get_peer(element.get()->sinkpad));
            element.push(std::span(sound).first(20000));
            if (interrupted)
                gst_pad_unlink(source.get(), element.get()->sinkpad);
            EXPECT_EQ(element.push(std::span(sound).subspan(20000, 8000), GST_CLOCK_TIME_NONE),
                      interrupted ? GST_FLOW_NOT_LINKED : GST_FLOW_OK);
            if (interrupted)
                gst_pad_link(source.get(), element.get()->sinkpad);
            element.push(std::span(sound).subspan(28000), GST_CLOCK_TIME_NONE);
            return element.finish().back();
        };
        EXPECT_TRUE(last_output(true) == last_output(false)) << container;
    }
}

}  // namespace
}  // namespace kfft::test
