#include "signals.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>
#include <limits>
#include <thread>

namespace kfft::checks {
namespace {

std::vector<float> swelling_noise(std::size_t count) {
    std::minstd_rand random(1);
    std::vector<float> samples(count);
    for (std::size_t i = 0; i < count; ++i)
        samples[i] = (float(random() % 2001) - 1000) * 1e-3F * (i < count / 2 ? 1e-5F : 1);
    return samples;
}

void expect_a_packets_bytes(option_set options, unsigned channels, std::size_t length) {
    const auto rate = unsigned(options.number("input-rate"));
    const audio_format format{rate != 0 ? rate : 16000, channels};
    const std::vector<float> samples = swelling_noise(length * channels);
    const void* const planes[] = {samples.data()};
    const std::uint64_t frames = audio_layout(options, format).frame_count(length);
    const floats expected =
        frames == 0 ? floats() : pack(option_set(options).set(opt::frames_per_buffer, frames), samples, format).values;
    for (const unsigned threads : {1, 3}) {
        audio_clip_analyser analyser(options.set("n-threads", threads), format);
        ASSERT_EQ(analyser.layout().frame_count(length) * analyser.layout().frame_size(), expected.size());
        for (int clip = 0; clip < 2; ++clip) {
            std::vector<float> values(expected.size(), 7);
            ASSERT_TRUE(analyser.analyse({planes, 0, length}, values));
            EXPECT_TRUE(values.empty() || std::memcmp(values.data(), expected.data(), 4 * values.size()) == 0)
                << threads << " threads, clip " << clip << " of " << length << " samples";
        }
    }
}

TEST(Clip, EveryPresetGivesTheBytesOfOnePacketOnAnyThreads) {
    for (const char* preset : option_info("preset").choices()) {
        SCOPED_TRACE(preset);
        for (const std::size_t length : {0, 1, 700, 600'011})
            expect_a_packets_bytes({{"preset", preset}}, 1, length);
    }
}

TEST(Clip, EveryFramingGivesTheBytesOfOnePacketOnAnyThreads) {
    const option_set framings[] = {
        {{"fft-size", 255}, {"hop-size", 100}, {"channel-mode", "separate"}, {"unit", "complex"}},
        {{"fft-size", 512}, {"window-size", 301}, {"hop-size", 64}, {"drop-last-frame", true}},
        {{"fft-size", 4096}, {"hop-size", 4099}, {"pre-emphasis", 0.9}, {"peak-clamp", 30}},
        {{"fft-size", 1024}, {"smoothing", 0.5}},
    };
    for (const char* padding : option_info("padding").choices())
        for (option_set options : framings) {
            SCOPED_TRACE(std::string(padding) + " at " + options.text("fft-size"));
            expect_a_packets_bytes(options.set("padding", padding), 2, 700'001);
        }
}

TEST(Clip, AnyThreadsBadSamplesGiveOneWarning) {
    std::vector<float> samples(1'000'000);
    samples[10] = samples[999'990] = std::numeric_limits<float>::quiet_NaN();
    const void* const planes[] = {samples.data()};
    audio_clip_analyser analyser({{"n-threads", 2}}, {});
    std::vector<float> values(analyser.layout().frame_count(samples.size()) * analyser.layout().frame_size());
    ASSERT_TRUE(analyser.analyse({planes, 0, samples.size()}, values));
    EXPECT_TRUE(analyser.take_warning());
    EXPECT_FALSE(analyser.take_warning());
}

TEST(Clip, EachClipOfAnAnalyserHasItsOwnRange) {
    audio_clip_analyser analyser(
        {{"fft-size", 4096}, {"window", "rectangular"}, {"padding", "none"}, {"hop-size", 4096}}, {});
    std::vector<float> values(2 * analyser.layout().frame_size());
    for (const float size : {1e15F, 1e-15F, 1.0F, 1e15F}) {
        std::vector<float> samples(8192, size);
        std::fill_n(samples.begin(), 4096, std::min(size, 1.0F));
        const void* const planes[] = {samples.data()};
        ASSERT_TRUE(analyser.analyse({planes, 0, samples.size()}, values));
        EXPECT_NEAR(values[analyser.layout().frame_size()], 20 * std::log10(size), 1e-3);
        EXPECT_FALSE(analyser.take_warning());
    }
}

TEST(Clip, LongWorkStopsWhenTheCallingThreadSaysSo) {
    audio_clip_analyser analyser({{"n-threads", 2}, {"hop-size", 1}, {"bands", 1}}, {});
    analyser.stop_when([caller = std::this_thread::get_id()] {
        EXPECT_EQ(std::this_thread::get_id(), caller);
        return true;
    });
    std::vector<float> values(analyser.layout().frame_count(4'000'000));
    EXPECT_FALSE(analyser.analyse({.length = 4'000'000}, values));
    analyser.stop_when({});
    EXPECT_TRUE(analyser.analyse({.length = 100}, values));
}

TEST(Clip, TooLittleRoomAndBadPlanesAreErrors) {
    audio_clip_analyser analyser({{"n-threads", 2}}, {});
    std::vector<float> values(analyser.layout().frame_count(1'000'000) * analyser.layout().frame_size());
    EXPECT_THROW(analyser.analyse({.length = 2'000'000}, values), error);
    const void* const planes[] = {nullptr};
    EXPECT_THROW(analyser.analyse({planes, 0, 1'000'000}, values), error);
}

}  // namespace
}  // namespace kfft::checks
