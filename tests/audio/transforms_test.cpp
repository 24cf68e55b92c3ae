// The right values of the multi-resolution and constant-Q transforms, of standard bands, and of the meter's levels.
#include "signals.hpp"
#include "support/refusal.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

namespace kfft::checks {
namespace {

/// The frame in the middle of a mono stream.
floats middle_frame(const option_set& options, const floats& sound, unsigned rate = 48000) {
    const floats all = analyse(options, sound, {rate});
    const auto size = std::ptrdiff_t(audio_layout(options, {rate}).frame_size());
    const auto first = all.begin() + std::ssize(all) / size / 2 * size;
    return {first, first + size};
}

floats sum_of(std::initializer_list<double> tones, std::size_t length) {
    floats sound(length);
    for (const double hertz : tones) {
        const floats tone = cosine(hertz, length, 0.25);
        std::transform(sound.begin(), sound.end(), tone.begin(), sound.begin(), std::plus{});
    }
    return sound;
}

struct reading {
    double level;
    double leq;
    floats levels;
    friend bool operator==(const reading&, const reading&) = default;
};

std::vector<reading> readings_of(audio_meter& meter, const floats& sound, std::size_t piece = SIZE_MAX) {
    std::vector<reading> all;
    const auto collect = [&] {
        while (meter.next())
            all.push_back({meter.level(), meter.leq(), {meter.levels().begin(), meter.levels().end()}});
    };
    push_all(meter, sound, collect, 1, piece);
    meter.finish();
    collect();
    return all;
}

std::vector<reading> measure(const option_set& options, const floats& sound, unsigned rate = 48000,
                             std::size_t piece = SIZE_MAX) {
    audio_meter meter(options, {rate});
    return readings_of(meter, sound, piece);
}

TEST(OctaveBands, PinkNoiseIsFlatAndTheRateMovesNoCentre) {
    const option_set options{{"freq-scale", "octave"}};
    const audio_layout usual(options, {48000});
    ASSERT_EQ(usual.frequencies().size(), 31U);
    for (const unsigned rate : {44100, 48000}) {
        EXPECT_TRUE(std::ranges::equal(audio_layout(options, {rate}).frequencies(), usual.frequencies()));
        const floats levels = analyse(options, pink_noise(1 << 20), {rate});
        std::vector<double> sums(31);
        for (std::size_t i = 0; i < levels.size(); ++i)
            sums[i % 31] += std::pow(10.0, levels[i] / 10);
        EXPECT_LT(10 * std::log10(std::ranges::max(sums) / std::ranges::min(sums)), 1) << rate;
    }
}

std::ptrdiff_t loudest(const floats& levels) {
    return std::ranges::max_element(levels) - levels.begin();
}

TEST(NoteScale, NamesEveryKeyOfAPianoByDefault) {
    for (const unsigned rate : {22050, 44100, 96000})
        for (int key = 0; key < 88; ++key) {
            const floats tone = cosine(27.5 * std::exp2(key / 12.0), rate, 1, rate);
            EXPECT_EQ(loudest(middle_frame({{"freq-scale", "note"}, {"hop-size", rate / 2}}, tone, rate)), key) << rate;
        }
}

TEST(NoteScale, NamesTheBassKeysInAMeterToo) {
    for (int key = 0; key < 24; ++key) {
        const floats tone = cosine(27.5 * std::exp2(key / 12.0), 96000);
        EXPECT_EQ(loudest(measure({{"freq-scale", "note"}, {"interval", 1e9}}, tone).at(1).levels), key);
    }
}

TEST(LogScale, PinkNoiseIsFlatButWhereABandIsNarrowerThanTheLongestWindowsBin) {
    const floats levels = analyse({{"freq-scale", "log"}, {"unit", "power"}}, pink_noise(1 << 21), {44100});
    std::vector<double> sums(128);
    for (std::size_t i = 0; i < levels.size(); ++i)
        sums[i % 128] += levels[i];
    for (std::size_t band = 0; band < 128; ++band)
        EXPECT_NEAR(10 * std::log10(sums[band] / sums[100]), 0, band < 12 ? 3.5 : 1.2) << band;
}

TEST(LogScale, StartsLowerAtRatesThatAreNotForTheEar) {
    for (const auto& [rate, lowest] : {std::pair{20U, 0.05}, {200, 0.5}, {8000, 20}, {192000, 20}})
        EXPECT_DOUBLE_EQ(audio_layout({{"freq-scale", "log"}}, {rate}).options().number("min-freq"), lowest);
}

TEST(AutomaticTransform, KeepsOneWindowWhereAnOptionAsksForIt) {
    const option_set::entry cases[] = {{"fft-size", 2048},  {"window-size", 1024}, {"preset", "librosa"},
                                       {"padding", "none"}, {"framing", "kaldi"},  {"unit", "complex"},
                                       {"unit", "phase"},   {"energy", "raw"}};
    for (const char* scale : {"log", "note"}) {
        EXPECT_EQ(audio_layout({{"freq-scale", scale}}, {}).options().text("transform"), "multi");
        for (const option_set::entry& each : cases) {
            option_set options{{"freq-scale", scale}, each};
            const floats automatic = analyse(options, noise(5000));
            EXPECT_TRUE(automatic == analyse(options.set("transform", "stft"), noise(5000))) << each.name;
        }
    }
}

TEST(Weighting, ChangesATonesBandAndTheLevelAsTheStandardSays) {
    struct point {
        const char* curve;
        double hertz;
        std::size_t band;
        double change;
    };
    for (const unsigned rate : {44100, 48000, 96000})
        for (const point& at : {point{"a", 31.6, 2, -39.4}, point{"a", 100, 7, -19.1}, point{"a", 10000, 27, -2.5},
                                point{"c", 31.6, 2, -3.0}, point{"c", 10000, 27, -4.4}}) {
            const floats tone = cosine(at.hertz, 3 * rate, 0.1, rate);
            option_set options{{"freq-scale", "octave"}, {"interval", 1e9}};
            const float plain = middle_frame(options, tone, rate)[at.band];
            options.set("weighting", at.curve);
            EXPECT_NEAR(middle_frame(options, tone, rate)[at.band] - plain, at.change, 0.2) << rate << " " << at.hertz;
            const reading middle = measure(options, tone, rate).at(1);
            EXPECT_NEAR(middle.levels[at.band] - plain, at.change, 0.2) << rate << " " << at.hertz;
            EXPECT_NEAR(middle.level + 20, at.change, 0.2) << rate << " " << at.hertz;
        }
}

TEST(Meter, CalibratedLeqDoesNotDependOnTheTransform) {
    for (const unsigned rate : {8000, 48000})
        for (const int size : {64, 2048, 32768}) {
            const floats tone = cosine(63.1, 2 * rate, 0.1, rate);
            option_set options{{"fft-size", size}, {"calibration", 114}};
            EXPECT_NEAR(measure(options, tone, rate).back().leq, 94.0, 0.05);
            EXPECT_NEAR(measure(options.set("weighting", "a"), tone, rate).back().leq, 67.8, 0.1);
            EXPECT_NEAR(measure(options.set("input-gain", 10), tone, rate).back().leq, 87.8, 0.1);
        }
}

TEST(Meter, LeqGoesOnThroughRunsAndOptionsUntilAReset) {
    audio_meter meter({}, {});
    EXPECT_NEAR(readings_of(meter, cosine(1000, 48000)).back().leq, 0, 1e-3);
    meter.resume();
    const reading silent = readings_of(meter, floats(48000)).back();
    EXPECT_EQ(silent.level, -200);
    EXPECT_NEAR(silent.leq, -3.01, 0.01);
    meter.reconfigure({{"fft-size", 100}}, {8000});
    EXPECT_NEAR(readings_of(meter, floats(16000)).back().leq, -6.02, 0.01);
    meter.reset();
    EXPECT_EQ(readings_of(meter, floats(800)).back().leq, -200);
}

TEST(Meter, SingleClickCountsWhereverItLies) {
    for (const char* transform : {"stft", "multi", "cqt"})
        for (std::size_t place = 0; place < 9600; place += 331) {
            floats sound(9600);
            sound[place] = 1;
            const option_set options{
                {"transform", transform}, {"freq-scale", "note"}, {"fft-size", 256}, {"hop-size", 4000}};
            float highest = -200;
            for (const reading& each : measure(options, sound))
                highest = std::max(highest, each.levels.back());
            EXPECT_GT(highest, -65) << transform << " " << place;
        }
}

TEST(Meter, WindowsEndTogetherSoTheTrebleIsPrompt) {
    for (const char* transform : {"stft", "multi", "cqt"}) {
        audio_meter meter({{"transform", transform}, {"freq-scale", "note"}}, {});
        int count = 0;
        push_all(meter, noise(4608 + 1024), [&] { count += meter.next() ? 1 : 0; });
        EXPECT_EQ(count, 1) << transform;
    }
}

TEST(Meter, TakesNothingMoreUntilItsReadingsAreCollected) {
    audio_meter meter({{"freq-scale", "octave"}}, {});
    const floats sound = noise(1000);
    const void* const planes[] = {sound.data()};
    EXPECT_EQ(meter.push({planes, 0, sound.size()}), sound.size());
    EXPECT_EQ(meter.push({planes, 0, sound.size()}), 0U);
    EXPECT_FALSE(meter.next());
    EXPECT_EQ(meter.push({planes, 0, sound.size()}), sound.size());
}

TEST(Meter, RefusesMillionsOfReadingsInAHop) {
    const option_set options{{"transform", "cqt"},
                             {"bands-per-octave", 192},
                             {"fft-size", 4194304},
                             {"hop-size", 4194304},
                             {"max-window", 0.001}};
    EXPECT_THROW(audio_meter(options, {8000}), error);
}

TEST(ConstantQ, FullScaleToneReadsZeroAtEveryNote) {
    const option_set options{{"transform", "cqt"}, {"hop-size", 9000}};
    for (int note = 0; note < 88; ++note)
        EXPECT_NEAR(middle_frame(options, cosine(27.5 * std::exp2(note / 12.0), 36000)).at(note), 0, 0.01) << note;
}

TEST(ConstantQ, BassTonesThreeSemitonesApartAreTwoPeaks) {
    const floats levels = middle_frame({{"transform", "cqt"}}, sum_of({55, 65.4}, 96000));
    for (const std::size_t note : {12, 15}) {
        EXPECT_NEAR(levels[note], -12.04, 0.2);
        EXPECT_GT(levels[note], std::max(levels[note - 1], levels[note + 1]) + 3);
    }
}

TEST(ConstantQ, FollowsTheBlackmanCoefficient) {
    // With a coefficient of 0.5, Blackman's window is Hann's. Their tones may run at different rates.
    const floats sound = sum_of({440, 1000}, 48000);
    const floats hann = middle_frame({{"transform", "cqt"}, {"unit", "magnitude"}}, sound);
    const floats same = middle_frame(
        {{"transform", "cqt"}, {"unit", "magnitude"}, {"window", "blackman"}, {"blackman-coefficient", 0.5}}, sound);
    for (std::size_t band = 0; band < hann.size(); ++band)
        EXPECT_NEAR(same[band], hann[band], 1e-3) << band;
}

TEST(Chroma, MajorChordLightsItsThreeClasses) {
    for (const char* transform : {"auto", "stft", "multi"}) {
        const option_set options{{"freq-scale", "chroma"}, {"transform", transform}, {"fft-size", 8192}};
        const floats levels = middle_frame(options, sum_of({261.63, 659.26, 392.0}, 96000));
        ASSERT_EQ(levels.size(), 12U);
        for (std::size_t pitch = 0; pitch < 12; ++pitch)
            EXPECT_EQ(levels[pitch] > -14, pitch == 0 || pitch == 4 || pitch == 7) << transform << " " << pitch;
    }
}

TEST(Chroma, FinerBandsKeepAToneAndItsLevelInItsClass) {
    for (const int per_octave : {36, 48, 96})
        for (const double hertz : {110, 440, 3520}) {
            const option_set options{
                {"freq-scale", "chroma"}, {"bands-per-octave", per_octave}, {"unit", "power"}, {"hop-size", 32768}};
            const floats power = middle_frame(options, cosine(hertz, 65536));
            ASSERT_EQ(power.size(), 12U);
            EXPECT_GT(power[9] / std::accumulate(power.begin(), power.end(), 0.0), 0.99) << per_octave << " " << hertz;
            EXPECT_NEAR(power[9], 1, 0.01) << per_octave << " " << hertz;
        }
}

TEST(Tuning, MovesEveryNoteAndNothingElse) {
    // A whole tone flat.
    const floats tone = cosine(392, 48000);
    for (const char* transform : {"stft", "multi", "cqt"}) {
        option_set options{{"freq-scale", "note"}, {"transform", transform}, {"tuning", 392}};
        const audio_layout notes(options, {});
        ASSERT_EQ(notes.frequencies().size(), 88U);
        EXPECT_NEAR(notes.frequencies()[48], 392, 1e-9);
        EXPECT_EQ(loudest(middle_frame(options, tone)), 48) << transform;
        EXPECT_EQ(loudest(middle_frame(options.set("freq-scale", "chroma"), tone)), 9) << transform;
        EXPECT_NEAR(audio_layout(options, {}).frequencies()[9], 392, 1e-9);
    }
    EXPECT_TRUE(analyse({{"freq-scale", "log"}, {"tuning", 392}}, noise(3000)) ==
                analyse({{"freq-scale", "log"}}, noise(3000)));
}

TEST(SeveralWindows, CuttingChangesNoByte) {
    std::mt19937 random(3);
    for (int trial = 0; trial < 24; ++trial) {
        const option_set options{{"transform", trial % 2 == 0 ? "cqt" : "multi"},
                                 {"freq-scale", trial % 6 < 4 ? "note" : "chroma"},
                                 {"hop-size", 50 + random() % (trial % 5 == 0 ? 9000 : 700)},
                                 {"fft-size", 200 + random() % 900},
                                 {"max-window", 0.2},
                                 {"weighting", "a"},
                                 {"padding", trial % 4 < 2 ? "zeros" : "reflect"}};
        const floats sound = noise(2 * (1 + random() % 20000), trial);
        const floats whole = analyse(options, sound, {16000, 2});
        const audio_layout layout(options, {16000, 2});
        EXPECT_EQ(whole.size(), layout.frame_count(sound.size() / 2) * layout.frame_size());
        EXPECT_TRUE(analyse(options, sound, {16000, 2}, 1 + random() % 300, 1) == whole) << trial;
        EXPECT_TRUE(measure(options, sound, 16000, 1 + random() % 300) == measure(options, sound, 16000)) << trial;
    }
}

TEST(SeveralWindows, FrameIsReadyAtTheStatedLookaheadAndNoSooner) {
    for (const option_set& options : {option_set{{"transform", "cqt"}}, option_set{{"freq-scale", "octave"}}}) {
        audio_analyser analyser(options, {});
        floats frame(analyser.frame_size());
        push_all(analyser, noise(analyser.lookahead() - 1), [&] { EXPECT_FALSE(analyser.next(frame)); });
        push_all(analyser, noise(1), [&] { EXPECT_TRUE(analyser.next(frame)); });
        EXPECT_LT(analyser.lookahead(), 48000 * 0.55);
    }
}

TEST(SeveralWindows, RefuseWhatHasNoMeaningByName) {
    const std::pair<option_set, const char*> cases[] = {
        {{{"freq-scale", "octave"}, {"padding", "none"}}, "padding"},
        {{{"transform", "cqt"}, {"freq-scale", "mel"}}, "freq-scale=mel"},
        {{{"freq-scale", "chroma"}, {"bands-per-octave", 30}}, "bands-per-octave"},
        {{{"transform", "cqt"}, {"detrend", "mean"}}, "detrend"},
        {{{"transform", "cqt"}, {"min-freq", 23900}, {"max-freq", 24000}}, "min-freq"},
        {{{"freq-scale", "octave"}, {"min-freq", 1100}, {"max-freq", 1200}}, "no band"},
        {{{"transform", "cqt"}, {"bands-per-octave", 192}, {"max-window", 60}, {"min-freq", 0.01}, {"hop-size", 1}},
         "memory"},
    };
    for (const auto& each : cases)
        expect_refusal(each.second, [&] { const audio_layout layout(each.first, {}); });
}

}  // namespace
}  // namespace kfft::checks
