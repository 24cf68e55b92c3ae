// kfftconvolve and kfftdenoise in a stream. The engine's tests judge their sound.
#include "gst/harness.hpp"

#include <gst/audio/audio.h>
#include <gtest/gtest.h>

#include <algorithm>

namespace kfft::test {
namespace {

constexpr GstClockTime sample_time = GST_SECOND / 8000;
const std::string mono = audio_caps(8000);
/// Of the denoiser at this rate.
constexpr std::size_t held = 512;

struct filter : harness {
    explicit filter(const std::string& element, const std::string& caps = mono)
        : harness(element, caps, "audio/x-raw") {}

    bool hand_over(const char* signal, const samples& values, guint channels = 1, guint rate = 8000) {
        const gst::bytes_ptr bytes(g_bytes_new(values.data(), values.size() * sizeof(float)));
        gboolean is_taken = FALSE;
        g_signal_emit_by_name(get()->element, signal, bytes.get(), channels, rate, &is_taken);
        return is_taken != FALSE;
    }

    /// Its response is a plain delay, short enough to be exact.
    void delay_by(std::size_t length) {
        samples taps(length + 1);
        taps.back() = 1;
        ASSERT_TRUE(hand_over("set-response", taps));
    }

    [[nodiscard]] GstClockTime latency() const { return gst_harness_query_latency(get()); }
};

samples all_of(const std::vector<output>& outputs) {
    samples all;
    for (const output& each : outputs)
        std::ranges::copy(each.values(), std::back_inserter(all));
    return all;
}

samples after_silence(std::size_t length, samples sound) {
    sound.insert(sound.begin(), length, 0);
    return sound;
}

void expect_unbroken(const std::vector<output>& outputs, GstClockTime time) {
    for (const output& each : outputs) {
        EXPECT_EQ(each.time, time);
        EXPECT_EQ(each.duration, each.values().size() * sample_time);
        time += each.duration;
    }
}

TEST(Convolve, EachBufferLeavesAtOnceWithItsOwnTimesHoweverTheyStray) {
    filter element("kfftconvolve");
    element.delay_by(100);
    const samples sound = noise(4000);
    std::vector<output> outputs;
    for (std::size_t index = 0; index < 40; ++index) {
        const GstClockTime time = (index * 130 + index % 3 * 200) * sample_time + index;
        gst::buffer_ptr buffer = buffer_of(&sound[100 * index], 400, time);
        buffer->duration = index;
        GST_BUFFER_FLAG_SET(buffer.get(), index % 7 == 0 ? GST_BUFFER_FLAG_DISCONT : GST_BUFFER_FLAG_MARKER);
        ASSERT_EQ(element.push(std::move(buffer)), GST_FLOW_OK);
        const output only = element.pull().at(0);
        EXPECT_EQ(std::tuple(only.time, only.duration, only.discont, only.marker),
                  std::tuple(time, index, index % 7 == 0, index % 7 != 0));
        outputs.push_back(only);
    }
    EXPECT_EQ(element.latency(), 0U);
    outputs.push_back(element.finish().at(0));
    EXPECT_EQ(outputs[40].time, outputs[39].time + 100 * sample_time);
    EXPECT_EQ(all_of(outputs), after_silence(100, sound));
}

TEST(Convolve, TheTailRingsIntoAGapAndOnIntoTheNextSegment) {
    filter element("kfftconvolve");
    element.delay_by(100);
    const samples sound = noise(300);
    element.push(sound);
    element.send(gst_event_new_gap(300 * sample_time, 40 * sample_time));
    element.send(gst_event_new_gap(340 * sample_time, GST_SECOND));
    std::vector<output> outputs = element.pull();
    expect_unbroken(outputs, 0);
    EXPECT_EQ(all_of(outputs), after_silence(100, sound));
    std::vector<GstClockTime> gaps;
    while (const gst::event_ptr event{gst_harness_try_pull_event(element.get())})
        if (GST_EVENT_TYPE(event.get()) == GST_EVENT_GAP)
            gst_event_parse_gap(event.get(), &gaps.emplace_back(), nullptr);
    EXPECT_EQ(gaps, std::vector<GstClockTime>{400 * sample_time});

    element.push(std::span(sound).first(150), 2 * GST_SECOND);
    element.send(gst_event_new_segment_done(GST_FORMAT_TIME, 0));
    element.send_segment(0);
    element.push(std::span(sound).subspan(150));
    EXPECT_EQ(all_of(element.finish()), after_silence(100, sound));
}

TEST(Convolve, TheTailRingsOnIntoAnotherFormatAndDelaysNothing) {
    filter element("kfftconvolve");
    element.delay_by(1000);
    element.push(samples(1000, 0.5F));
    element.set_input(audio_caps(16000, 2));
    element.push(samples(std::size_t{2} * 800), 1000 * sample_time);
    const std::vector<output> outputs = element.pull();
    ASSERT_EQ(outputs.size(), 2U);
    EXPECT_EQ(outputs[1].time, 1000 * sample_time);
    samples tail = all_of({outputs[1]});
    std::ranges::copy(all_of(element.finish()), std::back_inserter(tail));
    for (std::size_t index = 200; index < 3800; ++index)
        ASSERT_NEAR(tail.at(index), 0.5, 1e-3) << index;
    EXPECT_NEAR(tail.at(4200), 0, 1e-3);
}

TEST(Convolve, ATailWhoseChannelsCannotBeMappedEndsAndSparesTheNextTrack) {
    filter element("kfftconvolve", audio_caps(8000, 3) + ",channel-mask=(bitmask)0");
    element.delay_by(100);
    element.push(samples(std::size_t{3} * 100, 0.5F));
    EXPECT_EQ(element.pull().size(), 1U);
    element.set_input(mono);
    const samples sound = noise(300);
    EXPECT_EQ(element.push(sound, 100 * sample_time), GST_FLOW_OK);
    const std::vector<output> outputs = element.finish();
    EXPECT_EQ(outputs.at(0).time, 100 * sample_time);
    EXPECT_EQ(all_of(outputs), after_silence(100, sound));
}

TEST(Convolve, ATailInAnEmptySegmentHasItsTime) {
    filter element("kfftconvolve");
    element.delay_by(100);
    element.push(noise(300));
    element.send_segment(GST_SECOND);
    EXPECT_EQ(element.finish().at(1).time, GST_SECOND);
}

TEST(Convolve, AResampledResponseReportsItsLatency) {
    filter element("kfftconvolve");
    element.push(noise(100));
    EXPECT_TRUE(element.hand_over("set-response", {1, 1}, 1, 11025));
    element.push(noise(100), 100 * sample_time);
    EXPECT_EQ(element.messages(GST_MESSAGE_LATENCY).size(), 1U);
    EXPECT_GT(element.latency(), 0U);
    EXPECT_LE(element.latency(), 18 * sample_time);
}

TEST(Convolve, ABadResponseIsAWarningWhilePlayingAndAnErrorAtTheStart) {
    filter element("kfftconvolve");
    element.delay_by(3);
    element.set("response", "no-such.wav");
    EXPECT_FALSE(element.hand_over("set-response", {1, 1, 1}, 3));
    EXPECT_FALSE(element.hand_over("set-response", {1, 1, 1}, 2));
    EXPECT_FALSE(element.hand_over("set-response", {1}, 0, 0));
    EXPECT_EQ(element.messages(GST_MESSAGE_WARNING).size(), 4U);
    element.push(noise(50));
    EXPECT_EQ(all_of(element.finish()), after_silence(3, noise(50)));

    gst_element_set_state(element.get()->element, GST_STATE_READY);
    EXPECT_EQ(gst_element_set_state(element.get()->element, GST_STATE_PAUSED), GST_STATE_CHANGE_FAILURE);
    EXPECT_NE(element.error().find("no-such.wav: No such file"), std::string::npos);
}

TEST(Convolve, ChannelsThatDoNotFitAreNamed) {
    filter element("kfftconvolve", "");
    EXPECT_TRUE(element.hand_over("set-response", {1, 1}, 2));
    element.set_input(mono);
    EXPECT_NE(element.push(noise(10)), GST_FLOW_OK);
    EXPECT_NE(element.error().find("the response has 2 channels and the sound has 1"), std::string::npos);

    filter later("kfftconvolve", audio_caps(8000, 2));
    EXPECT_TRUE(later.hand_over("set-response", {1, 1}, 2));
    later.push(noise(10));
    later.set_input(mono);
    EXPECT_NE(later.push(noise(10)), GST_FLOW_OK);
    EXPECT_NE(later.error().find("the response has 2 channels and the sound has 1"), std::string::npos);
}

TEST(Denoise, LengthAndTimingStayExact) {
    for (const std::size_t piece : {1, 160, 512, 5000}) {
        filter element("kfftdenoise");
        const samples sound = noise(3001);
        element.push(sound, GST_SECOND, piece);
        EXPECT_EQ(element.latency(), held * sample_time);
        const std::vector<output> outputs = element.finish();
        expect_unbroken(outputs, GST_SECOND);
        EXPECT_EQ(all_of(outputs), sound);
    }
}

TEST(Denoise, JitterAndDriftChangeNoSampleAndDoNotBuildUp) {
    const samples sound = noise(16000, 2);
    const auto run = [&](GstClockTime drift, GstClockTime jitter) {
        filter element("kfftdenoise");
        element.hand_over("set-noise", noise(8000));
        for (std::size_t index = 0; index < 100; ++index)
            element.push(std::span(sound).subspan(160 * index, 160),
                         index * (160 * sample_time + drift) + index % 2 * jitter);
        return element.finish();
    };
    const std::vector<output> steady = run(0, 0);
    const std::vector<output> strayed = run(5 * GST_MSECOND, 60 * GST_MSECOND);
    EXPECT_EQ(all_of(strayed), all_of(steady));
    EXPECT_EQ(strayed.back().time, steady.back().time + 555 * GST_MSECOND);
}

TEST(Denoise, WhatIsHeldAtAJumpKeepsItsOwnTime) {
    filter element("kfftdenoise");
    const samples sound = noise(1000);
    element.push(sound);
    gst::buffer_ptr later = buffer_of(sound.data(), 400, 9 * GST_SECOND);
    GST_BUFFER_FLAG_SET(later.get(), GST_BUFFER_FLAG_DISCONT);
    element.push(std::move(later));
    const std::vector<output> before = element.pull();
    expect_unbroken(before, 0);
    EXPECT_EQ(all_of(before), sound);
    const std::vector<output> after = element.finish();
    expect_unbroken(after, 9 * GST_SECOND);
    EXPECT_TRUE(after.at(0).discont);
}

TEST(Denoise, InReverseEverySampleKeepsItsTime) {
    filter element("kfftdenoise");
    element.send_segment(0, 3000 * sample_time, -1);
    const samples sound = noise(3000);
    for (std::size_t first = 3000; first != 0; first -= 300)
        element.push(buffer_of(&sound[first - 300], 1200, (first - 300) * sample_time));
    std::vector<output> outputs = element.finish();
    std::ranges::sort(outputs, {}, &output::time);
    expect_unbroken(outputs, 0);
    EXPECT_EQ(all_of(outputs), sound);
}

TEST(Denoise, WhatWasLearntLastsUntilTheFormatChanges) {
    filter element("kfftdenoise learn=true");
    element.push(noise(8000), 0, 400);
    element.set("learn", "false");
    element.push(noise(400), GST_SECOND);
    static_cast<void>(element.finish());
    element.restart(mono);
    const samples pause = noise(4000, 2);
    element.push(pause);
    EXPECT_NEAR(all_of(element.finish()).at(2000), 0.1 * pause[2000], 1e-3);
    EXPECT_EQ(element.messages(GST_MESSAGE_WARNING).size(), 0U);
    element.restart(audio_caps(16000));
    element.push(pause);
    EXPECT_EQ(all_of(element.finish()), pause);
    EXPECT_EQ(element.messages(GST_MESSAGE_WARNING).size(), 1U);
}

class BothFilters : public testing::TestWithParam<const char*> {};

TEST_P(BothFilters, ForgetThePastAtAFlush) {
    filter element(GetParam());
    element.hand_over(GetParam() == std::string("kfftconvolve") ? "set-response" : "set-noise", noise(3000, 3));
    element.push(noise(2000));
    const std::vector<output> first = element.pull();
    element.flush();
    EXPECT_EQ(element.pull().size(), 0U);
    element.send_segment(0);
    element.push(noise(2000));
    EXPECT_EQ(element.pull(), first);
}

TEST_P(BothFilters, TakeUnstampedBytesThatSplitSamples) {
    filter element(GetParam(), audio_caps(8000, 3));
    const samples sound = noise(3000);
    for (std::size_t done = 0; done < 12000; done += 250)
        element.push(buffer_of(reinterpret_cast<const char*>(sound.data()) + done, 250, GST_CLOCK_TIME_NONE));
    const std::vector<output> outputs = element.finish();
    EXPECT_EQ(all_of(outputs), sound);
    EXPECT_EQ(outputs.back().time + outputs.back().duration, 1000 * sample_time);
}

TEST_P(BothFilters, PassMetasOn) {
    filter element(GetParam());
    const gst::caps_ptr clock(gst_caps_new_empty_simple("timestamp/x-test"));
    const samples sound = noise(300);
    for (GstClockTime time = 0; time < 3000 * sample_time; time += 300 * sample_time) {
        gst::buffer_ptr buffer = buffer_of(sound.data(), 1200, time);
        gst_buffer_add_reference_timestamp_meta(buffer.get(), clock.get(), time + 77, GST_CLOCK_TIME_NONE);
        const GstAudioChannelPosition position = GST_AUDIO_CHANNEL_POSITION_MONO;
        const float* row = sound.data();
        gst_buffer_add_audio_downmix_meta(buffer.get(), &position, 1, &position, 1, &row);
        element.push(std::move(buffer));
    }
    EXPECT_GE(gst_harness_buffers_in_queue(element.get()), 9U);
    while (const gst::buffer_ptr buffer{gst_harness_try_pull(element.get())}) {
        ASSERT_EQ(gst_buffer_get_n_meta(buffer.get(), GST_REFERENCE_TIMESTAMP_META_API_TYPE), 1U);
        EXPECT_EQ(gst_buffer_get_reference_timestamp_meta(buffer.get(), nullptr)->timestamp, buffer->pts + 77);
        EXPECT_EQ(gst_buffer_get_n_meta(buffer.get(), GST_AUDIO_DOWNMIX_META_API_TYPE), 1U);
    }
}

INSTANTIATE_TEST_SUITE_P(Elements, BothFilters, testing::Values("kfftconvolve", "kfftdenoise"));

}  // namespace
}  // namespace kfft::test
