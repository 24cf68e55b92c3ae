// Frames in flight change when a result comes out, and nothing else.
#include "harness.hpp"

#include <gst/video/video.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace kfft::test {
namespace {

constexpr int width = 48;
constexpr int height = 30;
constexpr GstClockTime frame_time = GST_SECOND / 25;
const std::string grey = video_caps("GRAY8", width, height, "25/1");
const std::string on_device = "kfftspectrum backend=opencl smoothing=0.1 ";
const std::string three_in_flight = on_device + "frames-in-flight=3 ";

std::vector<guint8> pixels_of(int index) {
    std::vector<guint8> pixels(std::size_t{width} * height);
    std::generate(pixels.begin(), pixels.end(), std::mt19937(index));
    return pixels;
}

gst::buffer_ptr frame(int index, const std::vector<guint8>& pixels) {
    gst::buffer_ptr buffer = buffer_of(pixels.data(), pixels.size(), index * frame_time);
    GST_BUFFER_DURATION(buffer.get()) = frame_time;
    return buffer;
}

void push_frames(harness& element, int first, int end) {
    for (int index = first; index < end; ++index)
        ASSERT_EQ(element.push(frame(index, pixels_of(index))), GST_FLOW_OK) << element.error();
}

class InFlight : public testing::Test {
protected:
    void SetUp() override {
        harness probe(on_device, grey);
        if (probe.push(frame(0, pixels_of(0))) == GST_FLOW_OK)
            return;
        const std::string reason = probe.error();
        ASSERT_TRUE(reason.find("OpenCL") != std::string::npos || reason.find("built without") != std::string::npos)
            << reason;
        GTEST_SKIP() << reason;
    }

    /// Does the same to an element with one frame in flight and to one with three.
    template <class Script>
    static void expect_no_difference(const std::string& properties, const std::string& container, Script script) {
        harness one(on_device + properties, grey, container);
        harness three(three_in_flight + properties, grey, container);
        script(one);
        script(three);
        const auto expected = one.finish();
        EXPECT_FALSE(expected.empty());
        EXPECT_TRUE(three.finish() == expected) << properties << " to " << container;
    }
};

TEST_F(InFlight, BytesTimesAndFlagsAreTheSameInEveryContainer) {
    const std::pair<std::string, std::string> cases[] = {{"", numbers},
                                                         {"unit=complex", numbers},
                                                         {"", "video/x-raw,width=320,height=200"},
                                                         {"", "video/x-raw,format=I420"},
                                                         {"view=line", "video/x-raw,width=320,height=200"}};
    for (const auto& [properties, container] : cases)
        expect_no_difference(properties, container, [](harness& element) { push_frames(element, 0, 8); });
}

TEST_F(InFlight, ABreakMarksItsOwnFrameAndRestartsTheSmoothing) {
    expect_no_difference("", numbers, [](harness& element) {
        push_frames(element, 0, 4);
        gst::buffer_ptr broken = frame(9, pixels_of(9));
        GST_BUFFER_FLAG_SET(broken.get(), GST_BUFFER_FLAG_DISCONT);
        element.push(std::move(broken));
        push_frames(element, 10, 14);
    });
}

TEST_F(InFlight, ALatePictureIsSkippedAndTheOneAfterItIsMarked) {
    expect_no_difference("", "video/x-raw", [](harness& element) {
        push_frames(element, 0, 4);
        gst_harness_push_upstream_event(element.get(), gst_event_new_qos(GST_QOS_TYPE_UNDERFLOW, 2, 0, 7 * frame_time));
        push_frames(element, 4, 10);
    });
}

TEST_F(InFlight, NewPropertiesAndSizesTakeEffectAtTheSameFrame) {
    expect_no_difference("", "video/x-raw", [](harness& element) {
        push_frames(element, 0, 4);
        element.set("colormap", "gray");
        push_frames(element, 4, 8);
        element.set_input(video_caps("GRAY8", 24, 60, "25/1"));
        push_frames(element, 8, 12);
    });
}

TEST_F(InFlight, EachPastTheFirstIsAFrameOfDelayAndOfLatency) {
    harness element(three_in_flight, grey);
    push_frames(element, 0, 2);
    EXPECT_EQ(element.pull().size(), 0U);
    push_frames(element, 2, 5);
    EXPECT_EQ(element.pull().size(), 3U);
    EXPECT_EQ(gst_harness_query_latency(element.get()), 2 * frame_time);
    EXPECT_EQ(element.finish().size(), 2U);
}

TEST_F(InFlight, NoneIsHeldOnTheCpuOrWithNoFrameRate) {
    for (const auto& [properties, rate] : {std::pair{"backend=software", "25/1"}, {"", "0/1"}}) {
        harness element(three_in_flight + properties, video_caps("GRAY8", width, height, rate));
        push_frames(element, 0, 1);
        EXPECT_EQ(element.pull().size(), 1U) << rate;
        EXPECT_EQ(gst_harness_query_latency(element.get()), 0U) << rate;
    }
}

TEST_F(InFlight, TheirNumberCanChangeWithoutABreak) {
    harness steady(on_device, grey);
    push_frames(steady, 0, 12);
    harness changing(three_in_flight, grey);
    push_frames(changing, 0, 4);
    changing.set("frames-in-flight", "1");
    push_frames(changing, 4, 7);
    EXPECT_EQ(gst_harness_query_latency(changing.get()), 0U);
    changing.set("frames-in-flight", "8");
    push_frames(changing, 7, 12);
    EXPECT_EQ(gst_harness_query_latency(changing.get()), 7 * frame_time);
    EXPECT_TRUE(changing.finish() == steady.finish());
}

TEST_F(InFlight, NoEventOvertakesThem) {
    harness element(three_in_flight, grey);
    push_frames(element, 0, 2);
    element.send(gst_event_new_custom(GST_EVENT_CUSTOM_DOWNSTREAM, gst_structure_new_empty("mark")));
    EXPECT_EQ(element.pull().size(), 2U);
}

TEST_F(InFlight, AFlushDropsThemAndLetsGoOfTheirInput) {
    harness element(three_in_flight, grey);
    const gst::buffer_ptr held = frame(0, pixels_of(0));
    element.push(gst::buffer_ptr(gst_buffer_ref(held.get())));
    EXPECT_FALSE(gst_buffer_is_writable(held.get()));
    element.flush();
    element.send_segment(0);
    EXPECT_TRUE(gst_buffer_is_writable(held.get()));
    push_frames(element, 5, 9);

    harness fresh(on_device, grey);
    push_frames(fresh, 5, 9);
    EXPECT_TRUE(element.finish() == fresh.finish());
}

TEST_F(InFlight, AChangeWhileDownstreamFlushesIsKeptAndNoError) {
    for (const std::string& container : {numbers, std::string("video/x-raw")}) {
        harness element(three_in_flight, grey, container);
        push_frames(element, 0, 2);
        element.set("window", "blackman");
        gst_pad_set_active(element.get()->sinkpad, FALSE);
        EXPECT_NE(element.push(frame(2, pixels_of(2))), GST_FLOW_ERROR);
        EXPECT_TRUE(element.messages(GstMessageType(GST_MESSAGE_ERROR | GST_MESSAGE_WARNING)).empty()) << container;
        gst_pad_set_active(element.get()->sinkpad, TRUE);
        element.flush();
        element.send_segment(0);
        push_frames(element, 5, 9);

        harness fresh(on_device + "window=blackman", grey, container);
        push_frames(fresh, 5, 9);
        EXPECT_TRUE(element.finish() == fresh.finish()) << container;
    }
}

TEST_F(InFlight, UpstreamIsOfferedAnAllocatorAndAskedForMoreBuffers) {
    for (const bool uses_device : {true, false}) {
        harness element(three_in_flight + (uses_device ? "" : "backend=software"), grey);
        const gst::caps_ptr caps(gst_caps_from_string(grey.c_str()));
        const std::unique_ptr<GstQuery, gst::mini_object_release> query(gst_query_new_allocation(caps.get(), TRUE));
        push_frames(element, 0, 1);
        ASSERT_TRUE(gst_pad_peer_query(element.get()->srcpad, query.get()));
        ASSERT_EQ(gst_query_get_n_allocation_params(query.get()), guint{uses_device});
        ASSERT_EQ(gst_query_get_n_allocation_pools(query.get()), guint{uses_device});
        if (!uses_device)
            continue;
        guint least = 0;
        gst_query_parse_nth_allocation_pool(query.get(), 0, nullptr, nullptr, &least, nullptr);
        EXPECT_EQ(least, 3U);

        GstAllocator* offered = nullptr;
        GstAllocationParams params;
        gst_query_parse_nth_allocation_param(query.get(), 0, &offered, &params);
        const gst::object_ptr<GstAllocator> allocator(offered);
        // The memory must outlast the element.
        element.restart(grey);
        params.align = 4095;
        const gst::buffer_ptr buffer(gst_buffer_new_allocate(offered, 1000, &params));
        EXPECT_EQ(gst_buffer_memset(buffer.get(), 0, 7, 1000), 1000U);
        GstMapInfo map;
        ASSERT_TRUE(gst_buffer_map(buffer.get(), &map, GST_MAP_READ));
        EXPECT_EQ(reinterpret_cast<std::uintptr_t>(map.data) % 4096, 0U);
        gst_buffer_unmap(buffer.get(), &map);
    }
}

TEST_F(InFlight, AFrameThatIsStoredFromTheBottomUpGivesTheSameNumbers) {
    for (const char* backend : {"backend=software", "backend=opencl"}) {
        const std::string properties = three_in_flight + "unit=complex " + backend;
        harness upright(properties, grey);
        push_frames(upright, 0, 1);

        std::vector<guint8> pixels = pixels_of(0);
        for (std::ptrdiff_t y = 0; y < height / 2; ++y)
            std::swap_ranges(pixels.begin() + y * width, pixels.begin() + (y + 1) * width,
                             pixels.end() - (y + 1) * width);
        gst::buffer_ptr buffer = frame(0, pixels);
        gsize offsets[GST_VIDEO_MAX_PLANES] = {gsize{width} * (height - 1)};
        gint strides[GST_VIDEO_MAX_PLANES] = {-width};
        gst_buffer_add_video_meta_full(buffer.get(), GST_VIDEO_FRAME_FLAG_NONE, GST_VIDEO_FORMAT_GRAY8, width, height,
                                       1, offsets, strides);
        harness flipped(properties, grey);
        EXPECT_EQ(flipped.push(std::move(buffer)), GST_FLOW_OK) << flipped.error();
        EXPECT_TRUE(flipped.finish() == upright.finish()) << backend;
    }
}

}  // namespace
}  // namespace kfft::test
