#include "reading.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace kfft::test {
namespace {

std::vector<reading> measure(const std::string& properties, const samples& sound, std::size_t piece = 1000) {
    harness element("kfftmeter " + properties, audio_caps(), "ANY");
    element.push(sound, 0, piece);
    return readings_of(element);
}

TEST(Meter, PassesTheVeryBufferOn) {
    harness element("kfftmeter", audio_caps(), "ANY");
    const samples sound{0.5F, NAN, 1e-42F, INFINITY};
    const gst::buffer_ptr sent = buffer_of(sound.data(), 16);
    element.push(gst::buffer_ptr(gst_buffer_ref(sent.get())));
    EXPECT_EQ(gst::buffer_ptr(gst_harness_try_pull(element.get())).get(), sent.get());
    EXPECT_EQ(gst_buffer_memcmp(sent.get(), 0, sound.data(), 16), 0);
    EXPECT_EQ(element.messages(GST_MESSAGE_WARNING).size(), 1U);
}

TEST(Meter, WildSamplesCountAsSilenceEvenWithSmoothing) {
    samples clean = noise(20000);
    samples wild = clean;
    clean[100] = clean[7000] = clean[7001] = 0;
    wild[100] = NAN, wild[7000] = -INFINITY, wild[7001] = 2e16F;
    const auto found = measure("smoothing=0.1", wild);
    const auto expected = measure("smoothing=0.1", clean);
    ASSERT_EQ(found.size(), 5U);
    for (std::size_t i = 0; i < found.size(); ++i) {
        EXPECT_EQ(found[i].floats("levels"), expected[i].floats("levels"));
        EXPECT_EQ(found[i].number("flux"), expected[i].number("flux"));
    }
}

TEST(Meter, TimeGoesOnAfterAGap) {
    harness element("kfftmeter", audio_caps(), "ANY");
    element.send(gst_event_new_gap(0, GST_SECOND));
    element.push(noise(100), GST_CLOCK_TIME_NONE);
    EXPECT_EQ(readings_of(element).at(0).time("timestamp"), GST_SECOND);
}

TEST(Meter, TakesOneChannelAtAnotherRateAndKeepsTheStreamsTime) {
    samples sound;
    for (const float sample : sine(12000, 0.125))
        sound.insert(sound.end(), {0, sample});
    harness element("kfftmeter input-channel=2 input-rate=24000", audio_caps(48000, 2), "ANY");
    element.push(buffer_of(sound.data(), sound.size() * sizeof(float), 0));
    const auto readings = readings_of(element);
    ASSERT_EQ(readings.size(), 3U);
    EXPECT_EQ(readings[1].time("timestamp"), 100 * GST_MSECOND);
    EXPECT_NEAR(readings[1].number("level"), 0, 0.01);
    EXPECT_EQ(readings[1].floats("frequencies").back(), 12000);
}

TEST(Meter, AveragesPowerNotDecibels) {
    samples sound = sine(24000, 0.125);
    sound.resize(48000);
    const auto readings = measure("interval=1000000000", sound);
    ASSERT_EQ(readings.size(), 1U);
    EXPECT_NEAR(readings[0].floats("levels").at(256), -3, 0.2);
    EXPECT_EQ(readings[0].floats("frequencies").at(256), 6000);
}

TEST(Meter, IntervalsCoverEverySampleWithTheStockTimes) {
    samples sound(12000);
    sound.back() = 1;
    harness element("kfftmeter", audio_caps(), "ANY");
    element.send_segment(5 * GST_SECOND);
    element.push(sound, 5 * GST_SECOND, 333);
    const auto readings = readings_of(element);
    ASSERT_EQ(readings.size(), 3U);
    for (std::size_t k = 0; k < 3; ++k) {
        EXPECT_EQ(readings[k].time("timestamp"), (5000 + 100 * k) * GST_MSECOND);
        EXPECT_EQ(readings[k].time("stream-time"), (5000 + 100 * k) * GST_MSECOND);
        EXPECT_EQ(readings[k].time("running-time"), 100 * k * GST_MSECOND);
        EXPECT_EQ(readings[k].time("duration"), (k < 2 ? 100 : 50) * GST_MSECOND);
    }
    EXPECT_EQ(readings[0].floats("levels"), samples(1025, -200));
    EXPECT_EQ(readings[0].number("centroid"), 0);
    EXPECT_GT(readings[2].floats("levels").at(100), -70);
}

TEST(Meter, BufferSizeChangesNoMessageAtAnyInterval) {
    const samples sound = noise(9600);
    for (const auto& setup : std::vector<std::pair<std::string, std::size_t>>{
             {"", 2}, {"interval=1000000", 200}, {"interval=10000000 hop-size=4000", 20}, {"hop-size=4800", 2}}) {
        const auto whole = measure(setup.first, sound, 9600);
        const auto cut = measure(setup.first, sound, 96);
        ASSERT_EQ(whole.size(), setup.second) << setup.first;
        ASSERT_EQ(cut.size(), setup.second) << setup.first;
        for (std::size_t k = 0; k < whole.size(); ++k) {
            EXPECT_EQ(whole[k].floats("levels"), cut[k].floats("levels"));
            EXPECT_GT(whole[k].number("peak-level"), -60);
        }
    }
}

TEST(Meter, SteadyToneHoldsItsLevelAndFrequency) {
    const samples tone = sine(48000, 1000.37 / 48000, 0.5);
    for (const std::string properties :
         {"", "window=blackman-harris", "window=flattop bands=20", "fft-size=4096 window-size=1500"}) {
        const auto readings = measure(properties, tone);
        ASSERT_EQ(readings.size(), 10U);
        const samples first = readings[1].floats("levels");
        for (std::size_t k = 1; k < 9; ++k) {
            SCOPED_TRACE(properties);
            EXPECT_NEAR(readings[k].floats("levels")[peak_of(first)], first[peak_of(first)], 0.01);
            EXPECT_NEAR(readings[k].number("peak-frequency"), 1000.37, 0.1);
            EXPECT_NEAR(readings[k].number("peak-level"), -6.0206, 0.005);
            EXPECT_NEAR(readings[k].number("centroid"), 1000.37, 0.1);
            EXPECT_LT(readings[k].number("flatness"), 1e-4);
        }
    }
}

TEST(Meter, AMessageHasACutoffOnlyWhereThereIsOne) {
    EXPECT_EQ(measure("", noise(24000)).back()["cutoff"], nullptr);
    // Tones every 20 Hz up to 6 kHz, with phases that keep them from adding up to clicks.
    samples period(2400);
    for (std::size_t i = 0; i < period.size(); ++i)
        for (int tone = 1; tone <= 300; ++tone)
            period[i] += float(std::cos(G_PI * tone * (double(i) / 1200 + tone / 300.0)) / 100);
    samples sound;
    for (int repeat = 0; repeat < 10; ++repeat)
        sound.insert(sound.end(), period.begin(), period.end());
    EXPECT_NEAR(measure("", sound).back().number("cutoff"), 6000, 150);
}

TEST(Meter, WhiteNoiseIsFlatAndFluxMarksAnOnset) {
    const auto hiss = measure("interval=1000000000", noise(48000));
    EXPECT_NEAR(hiss.at(0).number("centroid"), 12000, 100);
    EXPECT_NEAR(hiss.at(0).number("rolloff"), 0.85 * 24000, 100);
    EXPECT_GT(hiss.at(0).number("flatness"), 0.98);

    samples sound = sine(48000, 0.125);
    std::fill_n(sound.begin(), 24000, 0.0F);
    const auto onset = measure("", sound);
    EXPECT_EQ(onset.at(2).number("flux"), 0);
    EXPECT_GT(onset.at(5).number("flux"), 0.8);
    EXPECT_LT(onset.at(8).number("flux"), 1e-4);
}

TEST(Meter, SeparateChannelsComeOneAfterTheOther) {
    samples sound;
    for (const float sample : sine(14400, 0.125))
        sound.insert(sound.end(), {sample, sample / 10});
    harness element("kfftmeter channel-mode=separate freq-scale=log bands=10", audio_caps(48000, 2), "ANY");
    element.push(sound);
    const samples levels = readings_of(element).at(1).floats("levels");
    ASSERT_EQ(levels.size(), 20U);
    EXPECT_NEAR(levels[peak_of(levels)] - levels[peak_of(levels) + 10], 20, 0.001);
}

TEST(Meter, FlushForgetsAndPropertiesApplyWhilePlaying) {
    harness element("kfftmeter", audio_caps(), "ANY");
    element.push(noise(4000));
    element.flush();
    element.send_segment(0);
    element.set("post-messages", "false");
    element.push(noise(4800));
    element.set("post-messages", "true");
    element.set("bands", "8");
    element.push(samples(4800), 100 * GST_MSECOND);
    const auto readings = readings_of(element);
    ASSERT_EQ(readings.size(), 1U);
    EXPECT_EQ(readings[0].time("timestamp"), 100 * GST_MSECOND);
    EXPECT_EQ(readings[0].floats("levels"), samples(8, -200));
}

TEST(Meter, RefusesUnitsThatCannotBeAveraged) {
    EXPECT_NE(harness("kfftmeter unit=phase", audio_caps(), "ANY").error().find("unit"), std::string::npos);
}

}  // namespace
}  // namespace kfft::test
