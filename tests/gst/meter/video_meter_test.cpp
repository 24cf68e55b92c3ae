// How kfftvideometer behaves in a stream. Its values are tested in tests/pipelines/videometer.
#include "reading.hpp"

#include <gst/video/video.h>
#include <gtest/gtest.h>

namespace kfft::test {
namespace {

constexpr GstClockTime step = 40 * GST_MSECOND;
const std::string frames = video_caps("GRAY8", 32, 24, "25/1");

gst::buffer_ptr still_frame(GstClockTime time) {
    gst::buffer_ptr frame = buffer_of(noise(32 * 24 / sizeof(float)).data(), 32 * 24, time);
    frame->duration = GST_CLOCK_TIME_IS_VALID(time) ? step : GST_CLOCK_TIME_NONE;
    return frame;
}

/// Whether each frame was compared with the one before.
std::string comparisons_of(harness& element) {
    std::string marks;
    for (const reading& each : readings_of(element))
        marks += each.number("shift-confidence") == 0 ? '0' : '1';
    return marks;
}

TEST(VideoMeter, PassesTheVeryBufferOnWithItsMetas) {
    harness element("kfftvideometer", frames, "ANY");
    const gst::buffer_ptr sent = still_frame(0);
    const auto* meta = gst_buffer_add_video_region_of_interest_meta(sent.get(), "face", 1, 2, 3, 4);
    element.push(gst::buffer_ptr(gst_buffer_ref(sent.get())));
    const gst::buffer_ptr passed(gst_harness_try_pull(element.get()));
    ASSERT_EQ(passed.get(), sent.get());
    EXPECT_EQ(gst_buffer_get_video_region_of_interest_meta_id(passed.get(), meta->id), meta);
    EXPECT_EQ(gst_buffer_memcmp(passed.get(), 0, noise(32 * 24 / sizeof(float)).data(), 32 * 24), 0);
    EXPECT_EQ(readings_of(element).size(), 1U);
}

TEST(VideoMeter, TellsEachFramesTimesAndPassesButIgnoresThoseOutsideTheSegment) {
    harness element("kfftvideometer", frames, "ANY");
    element.send_segment(step + step / 2, 4 * step, 2);
    for (GstClockTime index = 0; index < 6; ++index)
        element.push(still_frame(index * step));
    const auto readings = readings_of(element);
    EXPECT_EQ(element.pull().size(), 6U);
    ASSERT_EQ(readings.size(), 3U);
    EXPECT_EQ(readings[0].time("timestamp"), step);
    EXPECT_EQ(readings[0].time("running-time"), 0U);
    EXPECT_EQ(readings[1].time("running-time"), step / 4);
    EXPECT_EQ(readings[2].time("duration"), step);
}

TEST(VideoMeter, CountsTimeByTheFrameRateWhereFramesHaveNone) {
    for (const bool has_rate : {true, false}) {
        harness element("kfftvideometer", has_rate ? frames : video_caps("GRAY8", 32, 24, "0/1"), "ANY");
        for (int index = 0; index < 3; ++index)
            element.push(still_frame(GST_CLOCK_TIME_NONE));
        EXPECT_EQ(readings_of(element).at(2).time("stream-time"), has_rate ? 2 * step : GST_CLOCK_TIME_NONE);
    }
}

TEST(VideoMeter, ComparesNoFramesAcrossABreak) {
    harness element("kfftvideometer", frames, "ANY");
    GstClockTime time = 0;
    const auto push_two = [&](guint flags = 0) {
        gst::buffer_ptr first = still_frame(time += step);
        GST_BUFFER_FLAG_SET(first.get(), flags);
        element.push(std::move(first));
        element.push(still_frame(time += step));
    };
    push_two();
    push_two(GST_BUFFER_FLAG_DISCONT);
    element.send(gst_event_new_gap(time += step, step));
    push_two();
    element.send_segment(step);
    push_two();
    element.flush();
    element.send_segment(step);
    push_two();
    EXPECT_EQ(comparisons_of(element), "0101010101");
}

TEST(VideoMeter, KeepsTheFrameBeforeThroughChangesThatLeaveItsSpectrum) {
    harness element("kfftvideometer smoothing=1", frames, "ANY");
    element.push(still_frame(0));
    for (const auto& [name, value] : {std::pair{"unit", "power"},
                                      {"smoothing", "2"},
                                      {"kaiser-beta", "3"},
                                      {"detrend", "mean"},
                                      {"window", "hamming"}}) {
        element.set(name, value);
        element.push(still_frame(GST_CLOCK_TIME_NONE));
    }
    element.set_input(video_caps("GRAY8", 32, 24, "50/1"));
    element.push(still_frame(GST_CLOCK_TIME_NONE));
    EXPECT_EQ(comparisons_of(element), "0111101");
}

TEST(VideoMeter, WithoutMessagesDoesNotEvenReadTheFrames) {
    harness element("kfftvideometer post-messages=false", frames, "ANY");
    const char too_short = 0;
    EXPECT_EQ(element.push(buffer_of(&too_short, 1)), GST_FLOW_OK);
    element.set("post-messages", "true");
    element.push(still_frame(step));
    element.set("post-messages", "false");
    element.push(still_frame(2 * step));
    EXPECT_EQ(comparisons_of(element), "0");
    EXPECT_EQ(element.pull().size(), 3U);
}

TEST(VideoMeter, LeavesCroppingToUpstreamAndPassesOnTheOtherOffers) {
    harness element("kfftvideometer", frames, "ANY");
    gst_harness_add_propose_allocation_meta(element.get(), GST_VIDEO_CROP_META_API_TYPE, nullptr);
    gst_harness_add_propose_allocation_meta(element.get(), GST_VIDEO_META_API_TYPE, nullptr);
    const gst::caps_ptr caps(gst_caps_from_string(frames.c_str()));
    const std::unique_ptr<GstQuery, gst::mini_object_release> query(gst_query_new_allocation(caps.get(), FALSE));
    ASSERT_TRUE(gst_pad_peer_query(element.get()->srcpad, query.get()));
    EXPECT_TRUE(gst_query_find_allocation_meta(query.get(), GST_VIDEO_META_API_TYPE, nullptr));
    EXPECT_FALSE(gst_query_find_allocation_meta(query.get(), GST_VIDEO_CROP_META_API_TYPE, nullptr));
}

TEST(VideoMeter, TakesInterlacedFramesWholeAndRefusesSingleFields) {
    harness woven("kfftvideometer", frames + ",interlace-mode=interleaved", "ANY");
    woven.push(still_frame(0));
    EXPECT_EQ(readings_of(woven).at(0).floats("vertical").size(), 13U);
    harness fields("kfftvideometer", "", "ANY");
    const gst::caps_ptr caps(gst_caps_from_string((frames + ",interlace-mode=alternate").c_str()));
    fields.send(gst_event_new_caps(caps.get()));
    EXPECT_NE(fields.error().find("deinterlace"), std::string::npos);
}

}  // namespace
}  // namespace kfft::test
