#include "audio/filters/noise_finder.hpp"
#include "fft/every_backend.hpp"
#include "streams.hpp"
#include "support/count_allocations.hpp"
#include "support/refusal.hpp"

namespace kfft::checks {
namespace {

constexpr std::size_t second = 48000;

floats hiss(std::size_t length, unsigned seed, float gain = 0.02F) {
    const floats samples = noise(length, seed);
    return mixed(samples, samples, gain, 0);
}

audio_denoiser denoiser_with(const floats& shown, unsigned channels = 1, const option_set& options = {}) {
    audio_denoiser denoiser(options, {48000, channels});
    denoiser.set_noise(recorded(shown, {48000, channels}));
    return denoiser;
}

TEST(Denoiser, WithNothingLearntTheSoundIsExact) {
    for (const std::size_t length : {0, 1, 2047, 10000}) {
        const floats sound = noise(3 * length);
        audio_denoiser denoiser({{"mix", 0.3}}, {48000, 3});
        EXPECT_EQ(filtered_clip(denoiser, sound, 3), sound);
    }
}

TEST(Denoiser, APauseIsOnlyTurnedDownAndSoHasNoBlips) {
    const floats pause = hiss(20 * second, 2);
    for (const double reduction : {0, 6, 12, 20}) {
        audio_denoiser denoiser = denoiser_with(hiss(second / 2, 1), 1, {{"reduction", reduction}});
        const floats result = filtered_clip(denoiser, pause);
        EXPECT_LT(error_db(result, mixed(pause, pause, float(std::pow(10, -reduction / 20)), 0)), -40) << reduction;
    }
}

TEST(Denoiser, HumAndAnOffsetLeaveNoClickAtTheEnds) {
    floats hum = hiss(3 * second, 1, 1e-3F);
    for (int harmonic = 0; harmonic < 8; ++harmonic)
        hum = mixed(hum, cosine(50 * harmonic, hum.size(), 0.1 / std::max(harmonic, 1)));
    audio_denoiser denoiser = denoiser_with({hum.begin(), hum.begin() + second});
    for (std::size_t shift = 0; shift < 960; shift += 60) {
        const auto part = std::span(hum).subspan(second + shift, second + 3 * shift);
        const floats pause(part.begin(), part.end());
        const floats left = mixed(filtered_clip(denoiser, pause), pause, 1, -0.1F);
        EXPECT_LT(level_db(left), level_db(pause) - 60) << shift;
    }
}

TEST(Denoiser, AClickAtEitherEndStays) {
    audio_denoiser denoiser = denoiser_with(hiss(second, 1, 1e-3F));
    floats sound = hiss(second, 2, 1e-3F);
    sound.front() = sound.back() = 0.9F;
    const floats result = filtered_clip(denoiser, sound);
    EXPECT_NEAR(result.front(), 0.9, 0.02);
    EXPECT_NEAR(result.back(), 0.9, 0.02);
}

TEST(Denoiser, AToneKeepsItsLevelAndItsTime) {
    const floats tone = cosine(1000, 2 * second, 0.1);
    audio_denoiser denoiser = denoiser_with(hiss(second, 1));
    const floats noisy = mixed(tone, hiss(tone.size(), 2));
    EXPECT_LT(error_db(filtered_clip(denoiser, noisy), tone), error_db(noisy, tone) - 15);
}

TEST(Denoiser, HowTheStreamIsCutChangesNoByte) {
    const floats sound = mixed(cosine(700, 60000, 0.1), hiss(60000, 2));
    audio_denoiser denoiser = denoiser_with(hiss(second, 1), 2, {{"mix", 0.9}});
    const floats whole = processed(denoiser, sound, 2);
    for (const std::size_t piece : {3, 700, 5000}) {
        denoiser.reset();
        EXPECT_EQ(processed(denoiser, sound, 2, piece, 3), whole);
    }
}

TEST(Denoiser, BothChannelsGetOneGainWhereTheirNoiseIsAlike) {
    audio_denoiser denoiser = denoiser_with(hiss(2 * second, 1), 2);
    const floats source = mixed(cosine(500, second, 0.01), hiss(second, 2, 0.03F));
    const floats result = filtered_clip(denoiser, paired(source, mixed(source, source, 0.25F, 0)), 2);
    const floats left = channel_of(result, 0, 2);
    EXPECT_GT(level_db(left), level_db(source) - 12);
    EXPECT_LT(error_db(channel_of(result, 1, 2), mixed(left, left, 0.25F, 0)), -100);
}

TEST(Denoiser, HumInOneChannelGoesWhileTheOtherSoundsAtItsPitch) {
    const floats hum = mixed(cosine(300, second, 0.2), hiss(second, 1, 1e-3F));
    audio_denoiser denoiser = denoiser_with(paired(hum, hiss(second, 2, 1e-3F)), 2);
    const floats note = cosine(300, second, 0.01);
    const floats result = filtered_clip(denoiser, paired(hum, note), 2);
    EXPECT_NEAR(level_db(channel_of(result, 0, 2)), level_db(hum) - 20, 1);
    EXPECT_NEAR(level_db(channel_of(result, 1, 2)), level_db(note), 0.1);
}

TEST(Denoiser, LearnsFromTheStreamAndKeepsThatAcrossAReset) {
    audio_denoiser denoiser({{"learn", true}}, {});
    const floats pause = hiss(second, 1);
    EXPECT_NEAR(level_db(processed(denoiser, pause)), level_db(pause), 0.3);
    denoiser.adapt({});
    EXPECT_NEAR(level_db(std::span<const float>(processed(denoiser, pause)).last(second / 2)), level_db(pause) - 20,
                0.3);
    EXPECT_NEAR(level_db(filtered_clip(denoiser, hiss(second, 2))), level_db(pause) - 20, 0.3);
    denoiser.clear_noise();
    EXPECT_EQ(filtered_clip(denoiser, pause), pause);
    EXPECT_EQ(denoiser.take_warning(), std::nullopt);
}

TEST(Denoiser, LearningTooBrieflyIsAWarningAndChangesNothing) {
    audio_denoiser denoiser({{"learn", true}}, {});
    processed(denoiser, hiss(1000, 1));
    denoiser.adapt({});
    EXPECT_EQ(filtered_clip(denoiser, hiss(9000, 2)), hiss(9000, 2));
    EXPECT_NE(denoiser.take_warning().value_or("").find("too short"), std::string::npos);
}

TEST(Denoiser, ANoiseMayHaveAnotherRateOrOneChannel) {
    audio_denoiser denoiser({}, {48000, 2});
    denoiser.set_noise(recorded(cosine(120, 44100, 0.1, 44100), {44100}));
    const floats hum = paired(cosine(120, second, 0.1), cosine(120, second, -0.1));
    const floats result = filtered_clip(denoiser, hum, 2);
    EXPECT_NEAR(level_db(result), level_db(hum) - 20, 0.5);
    expect_refusal("43 ms", [&] { denoiser.set_noise(recorded(hiss(2000, 1))); });
    expect_refusal("3 channels", [&] { denoiser.set_noise(recorded(hiss(9000, 1), {48000, 3})); });
}

TEST(Denoiser, WildSamplesAndASilentNoiseLeaveAllFinite) {
    for (const float gain : {0.0F, 1e-3F, 1e15F}) {
        audio_denoiser denoiser = denoiser_with(hiss(second, 1, gain), 2);
        const floats clean = hiss(4 * second, 2, 1e-3F);
        floats sound = clean;
        std::fill_n(&sound[5000], 5000, 1e16F);
        sound[100] = NAN;
        sound[201] = INFINITY;
        const floats result = filtered_clip(denoiser, sound, 2);
        EXPECT_TRUE(std::ranges::all_of(result, [](float sample) { return std::isfinite(sample); }));
        EXPECT_NEAR(level_db(std::span(result).last(second)), level_db(clean) - (gain == 0 ? 0 : 20), 0.5);
    }
}

TEST(Denoiser, ChangesComeWithNoClick) {
    const floats hum = cosine(100, second, 0.5);
    audio_denoiser denoiser({}, {});
    floats out;
    for (std::size_t block = 0; block < 100; ++block) {
        if (block == 20)
            denoiser.set_noise(recorded(hum));
        if (block >= 40 && block < 60)
            denoiser.adapt({{"mix", block % 2}, {"reduction", block < 50 ? 6 : 30}});
        if (block == 80)
            denoiser.clear_noise();
        const floats part = processed(denoiser, std::span(hum).subspan(480 * block, 480));
        out.insert(out.end(), part.begin(), part.end());
    }
    EXPECT_LT(roughness(std::span(out).subspan(4000)), 1e-4);
}

TEST(Denoiser, ABlockAllocatesNothingEvenWhileItLearns) {
    floats sound = hiss(2 * 5000, 1);
    const void* const first[] = {sound.data()};
    audio_denoiser denoiser({}, {48000, 2});
    for (int change = 0; change < 4; ++change) {
        denoiser.adapt({{"learn", change % 2}});
        EXPECT_EQ(test::count_allocations([&] { denoiser.process({first, 0, 5000}, sound); }), 0U);
        denoiser.set_noise(recorded(hiss(5000, 2)));
    }
}

TEST(Denoiser, NorDoesABlockThatWarns) {
    floats sound(100, NAN);
    const void* const first[] = {sound.data()};
    audio_denoiser denoiser({{"learn", true}}, {});
    processed(denoiser, hiss(100, 1));
    denoiser.adapt({});
    EXPECT_EQ(test::count_allocations([&] { denoiser.process({first, 0, 100}, sound); }), 0U);
    EXPECT_NE(denoiser.take_warning().value_or("").find("NaN"), std::string::npos);
    EXPECT_NE(denoiser.take_warning().value_or("").find("too short"), std::string::npos);
    EXPECT_EQ(denoiser.take_warning(), std::nullopt);
}

class DenoiserKernels : public test::EveryBackend {};

TEST_P(DenoiserKernels, FindTheSameNoiseAsTheWidest) {
    if (on_device())
        GTEST_SKIP() << "filters run on the CPU";
    const detail::noise_frames frames(8000);
    const detail::noise_profile profile(frames, 1, recorded(noise(8000), {8000}));
    const auto run = [&](backend_kind kind) {
        detail::noise_finder finder(frames, 1, detail::cpu::find_instruction_set(kind));
        detail::planes spectrum(1, 2 * frames.bins);
        for (unsigned frame = 1; frame < 9; ++frame) {
            const floats bins = noise(frames.size + 2, frame);
            for (std::size_t i = 0; i < bins.size(); ++i)
                spectrum[0][i] = bins[i] * 4e-4F * float(i);
            finder.keep_noise(spectrum, profile.whole, 0.9F);
        }
        return floats(spectrum[0], spectrum[0] + frames.size + 2);
    };
    EXPECT_LT(error_db(run(GetParam()), run(backend_kind::automatic)), -90);
}
INSTANTIATE_TEST_SUITE_P(All, DenoiserKernels, test::all_backends, test::backend_label);

}  // namespace
}  // namespace kfft::checks
