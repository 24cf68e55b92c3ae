#include "audio/filters/convolution.hpp"
#include "fft/every_backend.hpp"
#include "streams.hpp"
#include "support/count_allocations.hpp"
#include "support/refusal.hpp"

#include <bit>

namespace kfft::checks {
namespace {

/// In double precision.
floats convolved(const floats& sound, const floats& taps) {
    const std::size_t length = sound.size() + taps.size() - 1;
    auto plan = engine<std::complex<double>>().make_real_plan(std::bit_ceil(length + 1));
    std::vector<double> values(std::bit_ceil(length + 1));
    std::vector<std::complex<double>> first(plan.bin_count());
    std::vector<std::complex<double>> second(plan.bin_count());
    std::ranges::copy(sound, values.begin());
    plan.forward(values, first);
    std::fill(std::ranges::copy(taps, values.begin()).out, values.end(), 0);
    plan.forward(values, second);
    std::transform(first.begin(), first.end(), second.begin(), first.begin(), std::multiplies{});
    plan.inverse(first, values);
    return {values.begin(), values.begin() + std::ptrdiff_t(length)};
}

audio_convolver convolver_with(const floats& taps, const audio_format& format = {}, unsigned response_channels = 1,
                               const option_set& options = {}) {
    audio_convolver convolver(options, format);
    convolver.set_response(recorded(taps, {format.rate, response_channels}));
    return convolver;
}

floats echo(std::size_t delay, float gain) {
    floats taps(delay + 1);
    taps.back() = gain;
    return taps;
}

void expect_exact(std::size_t count) {
    const floats sound = noise(std::max<std::size_t>(count / 4, 5000));
    const floats taps = noise(count, 2);
    const floats expected = convolved(sound, taps);
    audio_convolver live = convolver_with(taps);
    EXPECT_EQ(live.latency(), 0U);
    EXPECT_LT(error_db(filtered_clip(live, sound), expected), -120) << count << " taps";
    audio_convolver quick = audio_convolver::for_clips({}, {}, recorded(taps));
    EXPECT_LT(error_db(filtered_clip(quick, sound), expected), -120) << count << " taps for clips";
}

TEST(Convolver, EqualsDoublePrecisionAtAnyLength) {
    for (const std::size_t count : {1, 2, 63, 64, 65, 128, 256, 257, 1024, 1025, 3000, 8193, 65536, 100003})
        expect_exact(count);
}

TEST(Convolver, EqualsDoublePrecisionAtTheLargestLength) {
    expect_exact(limits::response_taps);
}

class ConvolverKernels : public test::EveryBackend {};

TEST_P(ConvolverKernels, AreExactAndIgnoreTheCut) {
    if (on_device())
        GTEST_SKIP() << "filters run on the CPU";
    const floats sound = noise(9000);
    const floats taps = noise(5000, 2);
    const auto run = [&](std::size_t piece) {
        detail::convolution work({recorded(taps), 48000, 1}, 0, detail::cpu::find_instruction_set(GetParam()));
        detail::planes samples(1, detail::filter_piece);
        floats out;
        for (std::size_t done = 0; done < sound.size(); done += piece) {
            const std::size_t count = std::min(piece, sound.size() - done);
            std::copy_n(&sound[done], count, samples[0]);
            work.run(samples, count, samples, nullptr);
            out.insert(out.end(), samples[0], samples[0] + count);
        }
        return out;
    };
    floats expected = convolved(sound, taps);
    expected.resize(sound.size());
    EXPECT_LT(error_db(run(1000), expected), -120);
    EXPECT_EQ(run(1000), run(1));
    EXPECT_EQ(run(1000), run(83));
}
INSTANTIATE_TEST_SUITE_P(All, ConvolverKernels, test::all_backends, test::backend_label);

TEST(Convolver, HowTheStreamIsCutChangesNoByte) {
    const floats sound = noise(2 * 90000);
    for (const std::size_t count : {5, 700, 20000, 300000}) {
        audio_convolver convolver = convolver_with(noise(4 * count, 2), {48000, 2}, 4, {{"mix", 0.7}});
        const floats whole = processed(convolver, sound, 2);
        for (const std::size_t piece : {40, 3000}) {
            convolver.reset();
            EXPECT_EQ(processed(convolver, sound, 2, piece, 7), whole) << count << " taps";
        }
    }
}

TEST(Convolver, AResponseHasOneChannelForAllOrOneForEachOrFourForStereo) {
    const floats sound = noise(6000);
    for (const auto& [channels, responses] : {std::pair{2U, 1U}, {2, 2}, {3, 1}, {3, 3}, {4, 4}, {2, 4}}) {
        const floats taps = noise(std::size_t{600} * responses, 2);
        audio_convolver convolver = convolver_with(taps, {48000, channels}, responses);
        const floats result = filtered_clip(convolver, sound, channels);
        const auto through = [&, channels = channels, responses = responses](unsigned from, unsigned way) {
            return convolved(channel_of(sound, from, channels), channel_of(taps, way, responses));
        };
        for (unsigned to = 0; to < channels; ++to)
            EXPECT_LT(error_db(channel_of(result, to, channels), responses > channels
                                                                     ? mixed(through(0, to), through(1, 2 + to))
                                                                     : through(to, to % responses)),
                      -120)
                << responses << " for " << channels;
    }
}

TEST(Convolver, AResponseThatDoesNotFitIsRefusedAndTheOldOneStays) {
    audio_convolver convolver = convolver_with({0.5F}, {48000, 2});
    expect_refusal("3 channels", [&] { convolver.set_response(recorded(noise(30), {48000, 3})); });
    expect_refusal("no samples", [&] { convolver.set_response(recorded({})); });
    expect_refusal("NaN", [&] { convolver.set_response(recorded(floats{1, NAN})); });
    expect_refusal("factor", [&] { convolver.set_response(recorded(floats{1}, {48})); });
    expect_refusal("4194304", [&] { convolver.set_response(recorded(floats(limits::response_taps + 1))); });
    expect_refusal("memory", [&] { convolver.set_response(recorded(floats(1 << 20), {200})); });
    expect_refusal("no-such.wav", [&] { audio_convolver({{"response", "no-such.wav"}}, {}); });
    EXPECT_EQ(processed(convolver, floats{1, -1}, 2), (floats{0.5F, -0.5F}));
}

std::complex<double> gain_at(const floats& taps, double cycles_per_sample, double lead) {
    std::complex<double> sum;
    for (std::size_t i = 0; i < taps.size(); ++i)
        sum += double(taps[i]) * std::polar(1.0, -2 * std::numbers::pi * cycles_per_sample * (double(i) - lead));
    return sum;
}

TEST(Convolver, AResponseAtAnotherRateKeepsItsGainAndPhase) {
    const std::pair<double, double> rates[] = {{44100, 48000}, {48000, 44100}, {96000, 48000}, {8000, 48000},
                                               {192000, 8000}, {35467, 48000}, {250, 173.61}};
    for (const auto& [own, rate] : rates)
        for (const floats& taps : {floats{1}, floats{1, -0.4F, 0.2F, 0, 0.1F}, echo(500, 2)}) {
            audio_convolver convolver({}, {rate});
            convolver.set_response(recorded(taps, {own}));
            const std::size_t latency = convolver.latency();
            EXPECT_LE(double(latency), taps.size() > 100 && own < 100000 ? 0 : 18 * std::max(1.0, rate / own));
            floats impulse(1 + latency + convolver.tail());
            impulse[0] = 1;
            const floats result = processed(convolver, impulse);
            for (int step = 0; step <= 20; ++step) {
                const double hertz = 0.02 * step * std::min(own, rate);
                const auto ratio = gain_at(result, hertz / rate, double(latency)) / gain_at(taps, hertz / own, 0);
                EXPECT_LT(std::abs(ratio - 1.0), 1e-3) << hertz << " Hz, from " << own << " to " << rate;
            }
        }
}

TEST(Convolver, WithNoResponseOrNoMixTheSoundIsExact) {
    const floats sound = noise(5000);
    audio_convolver empty({}, {});
    EXPECT_EQ(filtered_clip(empty, sound), sound);
    audio_convolver dry({{"mix", 0}}, {});
    dry.set_response(recorded(noise(900), {44100}));
    floats result = filtered_clip(dry, sound);
    result.resize(sound.size());
    EXPECT_EQ(result, sound);
}

TEST(Convolver, NewResponsesAndSettingsComeWithNoClick) {
    const floats tone = cosine(100, 96000, 0.5);
    audio_convolver convolver = convolver_with({1});
    floats out;
    for (std::size_t block = 0; block < 200; ++block) {
        // More of them than can ring at once, and each with a delay that outlasts its fade.
        if (block >= 10 && block < 40 && block % 3 == 0)
            convolver.set_response(recorded(echo(9000 + 120 * block, block % 2 == 0 ? 1 : -1)));
        if (block >= 50 && block < 60)
            convolver.adapt({{"mix", block % 2}, {"input-gain", block == 54 ? 2 : 1}});
        const floats part = processed(convolver, std::span(tone).subspan(480 * block, 480));
        out.insert(out.end(), part.begin(), part.end());
    }
    EXPECT_LT(roughness(out), 1e-4);
    const floats expected = convolved(tone, echo(9000 + 120 * 39, -1));
    EXPECT_LT(error_db({out.begin() + 60000, out.end()}, {expected.begin() + 60000, expected.begin() + 96000}), -120);
}

TEST(Convolver, AnOldResponseRingsOutAndLeavesNoHole) {
    const floats sound = noise(60000);
    audio_convolver convolver = convolver_with(echo(20000, 1));
    floats out = processed(convolver, std::span(sound).first(30000));
    convolver.set_response(recorded(echo(20000, 1)));
    const floats rest = processed(convolver, std::span(sound).subspan(30000));
    out.insert(out.end(), rest.begin(), rest.end());
    floats expected = convolved(sound, echo(20000, 1));
    expected.resize(sound.size());
    EXPECT_LT(error_db(out, expected), -120);
}

TEST(Convolver, ASampleThatIsNotFiniteCountsAsSilence) {
    floats sound = noise(9000);
    sound[10] = sound[5000] = 0;
    audio_convolver convolver = convolver_with(noise(3000, 2));
    const floats expected = filtered_clip(convolver, sound);
    sound[10] = NAN;
    sound[5000] = -INFINITY;
    EXPECT_EQ(filtered_clip(convolver, sound), expected);
    EXPECT_NE(convolver.take_warning().value_or("").find("NaN"), std::string::npos);
}

TEST(Convolver, PushAndFinishGiveTheClipOnTime) {
    const floats sound = noise(700);
    audio_convolver convolver = audio_convolver::for_clips({}, {}, recorded(noise(3000, 2)));
    const floats expected = filtered_clip(convolver, sound);
    floats room(700);
    const void* const first[] = {sound.data()};
    floats out(room.begin(), room.begin() + std::ptrdiff_t(convolver.push({first, 0, sound.size()}, room)));
    while (const std::size_t count = convolver.finish(room))
        out.insert(out.end(), room.begin(), room.begin() + std::ptrdiff_t(count));
    EXPECT_EQ(out, expected);
}

TEST(Convolver, ABlockAllocatesNothingEvenAtAChangeOfResponse) {
    floats sound = noise(2 * 20000);
    const void* const first[] = {sound.data()};
    audio_convolver convolver = convolver_with(noise(9000), {48000, 2});
    for (int change = 0; change < 7; ++change) {
        EXPECT_EQ(test::count_allocations([&] {
                      convolver.process({first, 0, change < 5 ? 10U : 20000U}, sound);
                  }),
                  0U);
        convolver.set_response(recorded(echo(5000, 0.5F)));
    }
}

}  // namespace
}  // namespace kfft::checks
