// What the element's tests cannot reach: the framer's corners and the C++ interface.
#include "audio/stft/window_stream.hpp"

#include <kfft/audio_analyser.hpp>
#include <kfft/error.hpp>

#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <numeric>
#include <random>

namespace kfft::detail {
namespace {

using floats = std::vector<float>;

/// The transform inputs of a whole stream, straight from the definition.
std::vector<floats> frames_by_definition(const floats& sound, const framing_part& settings) {
    const auto length = long(sound.size());
    const auto size = long(settings.fft_size);
    const auto window = long(settings.window_size);
    const auto hop = long(settings.hop_size);
    const long left = (size - window) / 2;
    const bool padded = settings.edges != padding::none;
    const auto at = [&](long i) {
        if (settings.edges == padding::reflect)
            i = i < 0 ? -i : i >= length ? 2 * (length - 1) - i : i;
        return i >= 0 && i < length ? sound[i] : 0.0F;
    };
    std::vector<floats> frames;
    for (long start = 0; start + (padded ? size % 2 : window) <= length; start += hop) {
        floats& frame = frames.emplace_back(size);
        for (long i = 0; i < window; ++i)
            frame[left + i] = at(start + i + (padded ? left - size / 2 : 0));
    }
    if (settings.drops_last && !frames.empty())
        frames.pop_back();
    return frames;
}

TEST(WindowStream, EqualsTheDefinitionHoweverTheStreamIsCut) {
    std::mt19937 random(7);
    const auto up_to = [&](std::size_t most) { return 1 + random() % most; };
    for (int trial = 0; trial < 1500; ++trial) {
        const bool is_long = trial % 10 == 0;
        framing_part settings{.fft_size = 1 + up_to(is_long ? 6000 : 12), .edges = padding(trial % 3)};
        settings.window_size = up_to(2) == 1 ? settings.fft_size : up_to(settings.fft_size);
        settings.hop_size = is_long ? 300 + up_to(9000) : up_to(15);
        settings.drops_last = up_to(4) == 1;
        floats sound(up_to(is_long ? 20000 : 30));
        std::iota(sound.begin(), sound.end(), 1.0F);

        window_stream stream({}, settings, {});
        const window_conditioning input = conditioning_of({}, settings);
        std::vector<floats> frames;
        const auto collect = [&] {
            for (window_batch batch; (batch = stream.take(up_to(5))).count != 0;)
                for (std::size_t index = 0; index < batch.count; ++index)
                    input.write({batch.at(index, 0)}, frames.emplace_back(settings.fft_size).data());
        };
        const void* plane = sound.data();
        for (std::size_t done = 0; done < sound.size(); collect()) {
            const std::size_t taken = stream.push({{&plane, 1}, done, up_to(sound.size() - done)});
            ASSERT_NE(taken, 0U) << "trial " << trial;
            done += taken;
        }
        stream.finish();
        collect();
        ASSERT_TRUE(frames == frames_by_definition(sound, settings)) << "trial " << trial;
        ASSERT_EQ(stream.layout().count(sound.size()), frames.size()) << "trial " << trial;
    }
}

TEST(AudioAnalyser, TakesOnlyPartOfAHugeBlock) {
    audio_analyser analyser({{opt::hop_size, 1}}, {});
    EXPECT_LT(analyser.push({.length = 1'000'000'000}), 10000U);
}

TEST(AudioAnalyser, LeavesTheFloatingPointModeAsItWas) {
    audio_analyser analyser({}, {});
    floats frame(analyser.frame_size());
    ASSERT_EQ(analyser.push({.length = 1024}), 1024U);
    ASSERT_TRUE(analyser.next(frame));
    volatile float smallest = std::numeric_limits<float>::min();
    EXPECT_GT(smallest / 4, 0);
}

TEST(AudioAnalyser, LoudestInputStaysFinite) {
    const floats sound(4096, 1e6F);
    const void* plane = sound.data();
    audio_analyser analyser({{opt::normalization, normalization::none}, {opt::input_gain, 65536}}, {});
    floats frame(analyser.frame_size());
    ASSERT_GT(analyser.push({{&plane, 1}, 0, sound.size()}), 0U);
    ASSERT_TRUE(analyser.next(frame));
    EXPECT_GT(frame[0], 250);
    EXPECT_TRUE(std::isfinite(std::accumulate(frame.begin(), frame.end(), 0.0)));
    EXPECT_FALSE(analyser.take_warning());
}

TEST(AudioAnalyser, RefusesWhatCannotWork) {
    EXPECT_THROW(audio_analyser({{opt::fft_size, 2}, {opt::window, window_shape::povey}}, {}), error);
    EXPECT_THROW(audio_analyser({{opt::freq_scale, freq_scale::log}, {opt::max_freq, 10}}, {}), error);
    EXPECT_THROW(audio_analyser({}, {.rate = 0}), error);
    EXPECT_THROW(audio_analyser({}, {.sample = {.bytes = 3}}), error);

    audio_analyser analyser({}, {});
    floats too_short(10);
    EXPECT_THROW(static_cast<void>(analyser.next(too_short)), error);
    analyser.finish();
    EXPECT_THROW(static_cast<void>(analyser.push({.length = 1})), error);
}

}  // namespace
}  // namespace kfft::detail
