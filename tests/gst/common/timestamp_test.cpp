// Timestamps that are wrong, jump or drift, and what the elements make of them.
#include "harness.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <functional>

namespace kfft::test {
namespace {

constexpr GstClockTime ms = GST_MSECOND;

struct timed_element {
    std::string element;
    std::string container;
};

const std::string small_pictures = "video/x-raw,format=BGRx,width=32,height=16,framerate=30/1";
const timed_element subjects[] = {{"kfftspectrum fft-size=256", numbers},
                                  {"kfftspectrum fft-size=256 legend=false span=2", small_pictures},
                                  {"kfftspectrum fft-size=256 legend=false view=overview", small_pictures},
                                  {"kfftmeter fft-size=256 interval=20000000", "audio/x-raw"}};

struct result {
    std::vector<output> outputs;
    std::size_t warnings = 0;
};

/// Gives the timestamp of a buffer from its true time.
using stamper = std::function<GstClockTime(GstClockTime)>;

/// Noise at 8 kHz, in buffers of `piece` samples. A buffer at `discont` is flagged so.
result play_stamped(const timed_element& tested, GstClockTime length, std::size_t piece, const stamper& stamp,
                    GstClockTime discont = GST_CLOCK_TIME_NONE) {
    harness element(tested.element, audio_caps(8000), tested.container);
    const samples sound = noise(length * 8 / ms);
    for (std::size_t at = 0; at < sound.size(); at += piece) {
        auto buffer = buffer_of(&sound[at], std::min(piece, sound.size() - at) * sizeof(float), stamp(at * ms / 8));
        if (at * ms / 8 == discont)
            GST_BUFFER_FLAG_SET(buffer.get(), GST_BUFFER_FLAG_DISCONT);
        EXPECT_EQ(element.push(std::move(buffer)), GST_FLOW_OK);
    }
    result played{element.finish()};
    if (tested.container == "audio/x-raw")
        played.outputs.clear();
    for (const message_ptr& message : element.messages(GstMessageType(GST_MESSAGE_ELEMENT | GST_MESSAGE_WARNING))) {
        if (message->type == GST_MESSAGE_WARNING) {
            ++played.warnings;
            continue;
        }
        const GstStructure* fields = gst_message_get_structure(message.get());
        output& reading = played.outputs.emplace_back();
        double level = 0;
        gst_structure_get(fields, "timestamp", G_TYPE_UINT64, &reading.time, "peak-level", G_TYPE_DOUBLE, &level,
                          nullptr);
        reading.bytes = std::to_string(level);
    }
    return played;
}

GstClockTime truly(GstClockTime time) {
    return time;
}

TEST(Timestamps, ThoseThatDisagreeBufferAfterBufferAreIgnoredWithOneWarning) {
    const stamper wrong[] = {[](GstClockTime) { return GstClockTime{0}; },
                             [](GstClockTime time) { return time * 4608; }, [](GstClockTime time) { return time / 2; },
                             [](GstClockTime time) { return time == 1000 * ms ? 3600 * GST_SECOND : time; }};
    for (const timed_element& tested : subjects)
        for (const std::size_t piece : {1, 80, 400, 4000}) {
            const result expected = play_stamped(tested, 2 * GST_SECOND, piece, truly);
            ASSERT_EQ(expected.warnings, 0U);
            for (const stamper& stamp : wrong) {
                SCOPED_TRACE(tested.element + ", buffers of " + std::to_string(piece) + ", case " +
                             std::to_string(&stamp - wrong));
                const result found = play_stamped(tested, 2 * GST_SECOND, piece, stamp);
                EXPECT_TRUE(found.outputs == expected.outputs);
                EXPECT_EQ(found.warnings, 1U);
            }
        }
}

TEST(Timestamps, OneJumpIsAHoleWithOrWithoutDiscont) {
    for (const timed_element& tested : subjects)
        // The second jump is at the very last buffer, where nothing follows to bear it out.
        for (const GstClockTime place : {1000 * ms, 1950 * ms}) {
            const stamper jumping = [place](GstClockTime time) { return time < place ? time : time + GST_SECOND; };
            const result found = play_stamped(tested, 2 * GST_SECOND, 400, jumping);
            EXPECT_TRUE(found.outputs == play_stamped(tested, 2 * GST_SECOND, 400, jumping, place).outputs)
                << tested.element;
            EXPECT_FALSE(found.outputs == play_stamped(tested, 2 * GST_SECOND, 400, truly).outputs) << tested.element;
            EXPECT_EQ(found.warnings, 0U);
        }
}

TEST(Timestamps, LongHoleIsDrawnAtItsTrueLength) {
    for (const std::string view : {"span=2000", "view=overview"}) {
        harness element("kfftspectrum fft-size=64 legend=false colormap=gray " + view, audio_caps(1000),
                        "video/x-raw,format=GRAY8,width=200,height=1,framerate=0/1");
        element.push(noise(250000), 0);
        element.push(noise(250000), 1750 * GST_SECOND);
        const std::string columns = element.finish().at(0).bytes;
        // Each column is 10 s.
        EXPECT_NEAR(double(std::count(columns.begin(), columns.end(), '\0')), 150, 2) << view;
    }
}

TEST(Timestamps, AreBelievedAgainOnceTheyRunWithTheSamples) {
    const auto outputs = play_stamped(subjects[0], 3 * GST_SECOND, 400, [](GstClockTime time) {
                             return time < GST_SECOND ? 0 : time + 60 * GST_SECOND;
                         }).outputs;
    EXPECT_EQ(outputs.back().time + outputs.back().duration, 63 * GST_SECOND);
}

TEST(Timestamps, OnlyRiseWhenTheSourcesClockIsFast) {
    for (const timed_element& tested : {subjects[0], subjects[1], subjects[3]}) {
        const auto outputs =
            play_stamped(tested, 90 * GST_SECOND, 400, [](GstClockTime time) { return time - time / 1000; }).outputs;
        for (std::size_t i = 1; i < outputs.size(); ++i)
            ASSERT_GT(outputs[i].time, outputs[i - 1].time) << tested.element << ", output " << i;
        // They still follow the source's clock, which has lost 90 ms.
        EXPECT_NEAR(double(outputs.back().time), double(89910 * ms), 40.0 * ms) << tested.element;
    }
}

TEST(Timestamps, OnlyRiseAfterAStepBackAndThenCatchUp) {
    const stamper stepping = [](GstClockTime time) { return time < GST_SECOND ? time : time - 300 * ms; };
    for (const timed_element& tested : {subjects[0], subjects[1], subjects[3]}) {
        const auto outputs = play_stamped(tested, 3 * GST_SECOND, 400, stepping, GST_SECOND).outputs;
        for (std::size_t i = 1; i < outputs.size(); ++i)
            ASSERT_GE(outputs[i].time, outputs[i - 1].time + ms) << tested.element << ", output " << i;
        EXPECT_NEAR(double(outputs.back().time), double(2700 * ms), 34.0 * ms) << tested.element;
    }
}

TEST(Flow, EosFromDownstreamHoldsUntilTheNextSegment) {
    for (const std::string& container : {numbers, small_pictures}) {
        harness element("kfftspectrum legend=false", audio_caps(), container);
        const auto refuse_once = [](GstPad*, GstPadProbeInfo* info, gpointer) {
            gst_buffer_unref(GST_PAD_PROBE_INFO_BUFFER(info));
            GST_PAD_PROBE_INFO_FLOW_RETURN(info) = GST_FLOW_EOS;
            return GST_PAD_PROBE_HANDLED;
        };
        const gulong probe =
            gst_pad_add_probe(element.get()->sinkpad, GST_PAD_PROBE_TYPE_BUFFER, refuse_once, nullptr, nullptr);
        EXPECT_EQ(element.push(noise(4800)), GST_FLOW_EOS);
        gst_pad_remove_probe(element.get()->sinkpad, probe);
        EXPECT_EQ(element.push(noise(4800), 100 * ms), GST_FLOW_EOS);
        element.send(gst_event_new_segment_done(GST_FORMAT_TIME, 0));
        EXPECT_TRUE(element.pull().empty());

        element.send_segment(GST_SECOND);
        EXPECT_EQ(element.push(noise(4800), GST_SECOND), GST_FLOW_OK);
        EXPECT_EQ(element.pull().at(0).time, GST_SECOND);
    }
}

}  // namespace
}  // namespace kfft::test
