// What Python cannot reach of a tone's and a transfer function's figures: streams in pieces, and pairs of recordings.
#include "signals.hpp"

#include <gtest/gtest.h>

#include <bit>

namespace kfft::checks {
namespace {

constexpr audio_format slow_stereo{1000, 2};

/// Channel 2 is channel 1, later and with some noise. A tone may sound in both.
floats delayed_pair(std::size_t length, std::size_t delay, double tone) {
    const floats sound = noise(length + delay);
    const floats hiss = noise(length, 2);
    const floats sine = cosine(97, length, tone, 1000);
    floats pair;
    for (std::size_t i = 0; i < length; ++i)
        pair.insert(pair.end(), {sound[i + delay] + sine[i], sound[i] + hiss[i] / 4 + sine[i]});
    return pair;
}

/// As bits, so that NaN equals itself.
std::vector<std::uint64_t> all_figures(audio_meter& meter, const floats& sound, std::size_t piece) {
    std::vector<std::uint64_t> all;
    const auto collect = [&] {
        while (meter.next())
            for (const figure& each : meter.figures()) {
                all.push_back(std::bit_cast<std::uint64_t>(each.value));
                for (const float value : each.curve)
                    all.push_back(std::bit_cast<std::uint32_t>(value));
            }
    };
    push_all(meter, sound, collect, 2, piece);
    meter.finish();
    collect();
    return all;
}

TEST(Measurements, DependNeitherOnHowTheStreamIsCutNorOnTheStreamBefore) {
    for (const char* figures : {"tone", "transfer"})
        for (const double seconds : {0.7, 11.0, 1000.0})
            for (const int rate : {0, 800}) {
                const floats sound = delayed_pair(90000, 300, figures == std::string("tone") ? 100 : 0);
                audio_meter meter({{"figures", figures},
                                   {"interval", seconds * 1e9},
                                   {"input-rate", rate},
                                   {"fft-size", 64},
                                   {"freq-scale", "octave"}},
                                  slow_stereo);
                const auto whole = all_figures(meter, sound, SIZE_MAX);
                if (figures == std::string("tone"))
                    EXPECT_NEAR(meter.value("tone-frequency"), 97, 0.01);
                else
                    EXPECT_NEAR(meter.value("delay"), 0.3, 1e-4);
                meter.reset();
                EXPECT_TRUE(all_figures(meter, sound, 77) == whole) << figures << ", " << seconds << " s at " << rate;
            }
}

TEST(Measurements, ALongLookForTheDelayCanBeStopped) {
    audio_meter meter({{"figures", "transfer"}, {"max-delay", 3600}, {"interval", 1e15}}, slow_stereo);
    const floats sound = noise(4'000'000);
    push_all(
        meter, sound, [&] { EXPECT_FALSE(meter.next()); }, 2);
    bool was_asked = false;
    meter.stop_when([&] { return was_asked = true; });
    meter.finish();
    EXPECT_TRUE(was_asked);
}

TEST(AudioPair, MixesEachRecordingAndFillsTheShorterOneUp) {
    audio_pair pair({1000, 2}, {1000, 1});
    const floats recordings[] = {{1, 3, 2, 4}, {5, 6, 7}};
    std::array<floats, 2> joined;
    std::array<std::size_t, 2> ends{};
    while (const std::optional<unsigned> channel = pair.wanted()) {
        const void* const planes[] = {recordings[*channel].data()};
        pair.push(*channel, {planes, 0, 2 + *channel});
        pair.finish(*channel);
        for (audio_block block = pair.next(); block.length != 0; block = pair.next())
            for (const unsigned each : {0, 1}) {
                const auto* first = static_cast<const float*>(block.planes[each]);
                joined[each].insert(joined[each].end(), first, first + block.length);
                ends[each] = ends[each] == 0 && pair.has_ended(each) ? joined[each].size() : ends[each];
            }
    }
    EXPECT_EQ(joined, (std::array{floats{2, 3, 0}, floats{5, 6, 7}}));
    EXPECT_EQ(ends, (std::array<std::size_t, 2>{2, 3}));
}

}  // namespace
}  // namespace kfft::checks
