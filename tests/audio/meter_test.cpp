// The right values of the meter's figures, of its bands at the ends of a stream, and of the cutoff.
#include "signals.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <numeric>

namespace kfft::checks {
namespace {

constexpr double whole = 1e12;
constexpr std::size_t band_50_hz = 4;
constexpr std::array both_timings{meter_timing::prompt, meter_timing::centred};

struct kept_reading {
    double samples;
    double level;
    double peak_frequency;
    double peak_level;
    double centroid;
    double rolloff;
    double flatness;
    /// 0 for none.
    double cutoff;
    floats bands;
    friend bool operator==(const kept_reading&, const kept_reading&) = default;
};

option_set thirds(double interval) {
    return {{"freq-scale", "octave"}, {"interval", interval}};
}

std::vector<kept_reading> read_out(const option_set& options, const floats& sound, meter_timing timing,
                                   const audio_format& format = {}, std::size_t piece = SIZE_MAX) {
    audio_meter meter(options, format, timing);
    std::vector<kept_reading> all;
    const auto collect = [&] {
        while (meter.next())
            all.push_back({double(meter.end() - meter.start()), meter.level(), meter.peak_frequency(),
                           meter.peak_level(), meter.centroid(), meter.rolloff(), meter.flatness(),
                           std::fmax(meter.value("cutoff"), 0), floats(meter.levels().begin(), meter.levels().end())});
    };
    push_all(meter, sound, collect, format.channels, piece);
    meter.finish();
    collect();
    return all;
}

/// The energy of all bands in all readings, in dB against that of the samples.
double excess_of(const std::vector<kept_reading>& readings) {
    double bands = 0;
    double samples = 0;
    for (const kept_reading& each : readings) {
        samples += each.samples * std::pow(10, each.level / 10);
        for (const double band : each.bands)
            bands += each.samples * std::pow(10, band / 10);
    }
    return 10 * std::log10(bands / samples);
}

/// A function of the seconds.
floats sound_of(double seconds, const std::function<double(double)>& value) {
    floats sound(std::size_t(seconds * 48000));
    for (std::size_t i = 0; i < sound.size(); ++i)
        sound[i] = float(value(double(i) / 48000));
    return sound;
}

double sine(double hertz, double time) {
    return std::sin(2 * std::numbers::pi * hertz * time);
}

floats reversed(floats sound) {
    std::ranges::reverse(sound);
    return sound;
}

floats thump() {
    return sound_of(1, [](double time) { return time > 0.8 ? sine(50, time) * std::pow(sine(2.5, time), 2) / 2 : 0; });
}

TEST(MeterFigures, CoverEveryFrequencyWhateverTheBands) {
    for (const meter_timing timing : both_timings)
        for (const auto& [hertz, rate] :
             {std::pair{45000.0, 384000U}, {10, 200}, {60, 192000}, {30, 384000}, {15, 48000}})
            for (const char* scale : {"linear", "octave", "note"}) {
                SCOPED_TRACE(std::to_string(hertz) + " " + scale);
                const floats tone = cosine(hertz, std::max(rate / 2, 12000U), 0.5, rate);
                const kept_reading all =
                    read_out({{"freq-scale", scale}, {"interval", whole}}, tone, timing, {rate}).at(0);
                EXPECT_NEAR(all.peak_frequency, hertz, std::min(0.02 * hertz, 1.0));
                EXPECT_NEAR(all.peak_level, -6.02, 0.1);
                EXPECT_NEAR(all.centroid, hertz, std::min(0.05 * hertz, 1.0));
                EXPECT_NEAR(all.rolloff, hertz, 24);
            }
}

TEST(MeterFigures, KeepToLimitsThatAreSet) {
    const floats sound =
        sound_of(0.2, [](double time) { return sine(100, time) + sine(900, time) / 9 + sine(9000, time); });
    option_set options = thirds(whole);
    const kept_reading all =
        read_out(options.set("min-freq", 500).set("max-freq", 2000), sound, meter_timing::centred).at(0);
    EXPECT_NEAR(all.peak_frequency, 900, 0.5);
    EXPECT_NEAR(all.centroid, 900, 0.5);
}

TEST(MeterFigures, AnOffsetChangesNone) {
    const auto check = [](const option_set& options, double hertz, double offset) {
        const floats sound = sound_of(1, [=](double time) { return offset + sine(hertz, time) / 100; });
        for (const kept_reading& each : read_out(options, sound, meter_timing::prompt)) {
            EXPECT_NEAR(each.peak_frequency, hertz, 1);
            EXPECT_NEAR(each.peak_level, -40, 0.2) << hertz;
            EXPECT_NEAR(each.centroid, hertz, 0.01 * hertz);
        }
    };
    for (const option_set& options : {option_set{}, thirds(whole)}) {
        check(options, 60, 0.02);
        check(options, 1000, -0.5);
    }
    check({{"window", "blackman-harris"}, {"input-gain", 0.1}, {"calibration", 20}}, 1000, -0.5);
    check({{"window-size", 1500}, {"weighting", "c"}}, 1000, -0.5);
}

TEST(MeterFigures, AnOffsetThatDriftsIsNoPeakAndLeavesNoiseFlat) {
    const floats drifting = sound_of(2, [](double time) { return time / 5 + sine(1000, time) / 100; });
    EXPECT_NEAR(read_out(thirds(whole), drifting, meter_timing::centred).at(0).peak_frequency, 1000, 0.1);
    floats hiss = noise(96000);
    std::ranges::transform(hiss, hiss.begin(), [](float sample) { return 0.5F + sample / 1000; });
    const kept_reading all = read_out(thirds(whole), hiss, meter_timing::centred).at(0);
    EXPECT_GT(all.flatness, 0.98);
    EXPECT_NEAR(all.centroid, 12000, 100);
}

TEST(MeterFigures, HugeSamplesReadTrueInEveryBand) {
    const auto read = [](double size) {
        return read_out(thirds(whole), sound_of(1, [=](double time) { return size * sine(1000, time); }),
                        meter_timing::centred)
            .at(0);
    };
    const kept_reading huge = read(0x1p52);
    const kept_reading plain = read(1);
    EXPECT_NEAR(huge.peak_frequency, 1000, 0.1);
    for (std::size_t band = 0; band < plain.bands.size(); ++band)
        EXPECT_NEAR(std::max(huge.bands[band] - 52 * 6.0206, -100.0), std::max(plain.bands[band], -100.0F), 0.1)
            << band;
}

TEST(MeterFigures, InfrasoundIsItsOwnPeak) {
    for (const double hertz : {1, 2, 4}) {
        const floats sound = sound_of(5, [=](double time) { return sine(hertz, time) / 2; });
        const kept_reading all = read_out(thirds(whole), sound, meter_timing::centred).at(0);
        EXPECT_NEAR(all.peak_frequency, hertz, 0.2);
        EXPECT_NEAR(all.peak_level, -6, 0.1);
    }
}

TEST(MeterFigures, TheStrongestToneWinsEvenBetweenBins) {
    constexpr double bin = 48000.0 / 2048;
    const floats sound = sound_of(0.3, [](double time) { return 0.9 * sine(40 * bin, time) + sine(80.5 * bin, time); });
    EXPECT_NEAR(read_out({}, sound, meter_timing::prompt).at(1).peak_frequency, 80.5 * bin, 0.5);
}

TEST(CentredMeter, TheEndsOfASteadyToneAreNoClicks) {
    const auto rows = read_out(thirds(1e9), cosine(1000, 3 * 48000, 0.5), meter_timing::centred);
    ASSERT_EQ(rows.size(), 3U);
    for (const std::size_t row : {0, 2})
        for (std::size_t band = 0; band < rows[1].bands.size(); ++band)
            EXPECT_NEAR(std::max(rows[row].bands[band], -100.0F), std::max(rows[1].bands[band], -100.0F), 1) << band;
}

TEST(CentredMeter, BandsAddUpToTheLevelWhereverTheSoundLies) {
    floats click(9000);
    click[0] = 1;
    const floats kick = sound_of(0.3, [](double time) { return sine(55, time) * std::exp(-time / 0.03); });
    const floats blip = sound_of(1, [](double time) { return time < 0.03 ? sine(80, time) : 0; });
    int count = 0;
    for (const floats& sound : {thump(), cosine(100, 4800, 0.5), cosine(40, 2400), click, kick, blip}) {
        SCOPED_TRACE(count++);
        const auto forward = read_out(thirds(whole), sound, meter_timing::centred);
        const auto backward = read_out(thirds(whole), reversed(sound), meter_timing::centred);
        EXPECT_NEAR(excess_of(forward), 0, 0.5);
        EXPECT_NEAR(excess_of(backward), 0, 0.5);
        EXPECT_NEAR(std::ranges::max(forward[0].bands), std::ranges::max(backward[0].bands), 0.2);
        EXPECT_NEAR(excess_of(read_out(thirds(7e6), sound, meter_timing::centred)), 0, 0.5);
    }
}

TEST(CentredMeter, TheBassRisesAndFallsWithTheSound) {
    const floats burst = sound_of(3, [](double time) { return time >= 1 && time < 2 ? sine(50, time) / 2 : 0; });
    const auto rows = read_out(thirds(125e6), burst, meter_timing::centred);
    ASSERT_EQ(rows.size(), 24U);
    for (std::size_t row = 6; row < 12; ++row)
        EXPECT_NEAR(rows[row].bands[band_50_hz], rows[23 - row].bands[band_50_hz], 0.1) << row;
    EXPECT_NEAR(rows[8].bands[band_50_hz], -7, 0.2);
}

TEST(Meter, HowTheSamplesAreCutChangesNoReading) {
    for (const meter_timing timing : both_timings)
        for (const char* transform : {"stft", "multi", "cqt"})
            for (const std::size_t length : {1, 700, 60000}) {
                const option_set options{
                    {"transform", transform}, {"freq-scale", "note"}, {"channel-mode", "separate"}, {"interval", 33e6}};
                const floats sound = noise(2 * length);
                EXPECT_TRUE(read_out(options, sound, timing, {96000, 2}) ==
                            read_out(options, sound, timing, {96000, 2}, 77))
                    << transform << " " << length;
            }
}

TEST(PromptMeter, GivesUpTheLastBassAtTheEnd) {
    for (const double interval : {whole, 100e6, 333e6})
        for (const floats& sound : {thump(), reversed(thump()), cosine(100, 4800, 0.5), cosine(50, 24000)})
            EXPECT_NEAR(excess_of(read_out(thirds(interval), sound, meter_timing::prompt)), 0, 0.5) << interval;
}

TEST(PromptMeter, ALongSteadyBassDoesNotLeapInTheLastReading) {
    const auto rows = read_out(thirds(100e6), cosine(50, 5 * 48000 + 100, 0.5), meter_timing::prompt);
    EXPECT_NEAR(rows.back().bands[band_50_hz], -6.02, 0.2);
}

/// At 48 kHz: noise up to each frequency, with that gain in dB.
floats stairs(std::initializer_list<std::pair<double, double>> steps) {
    constexpr std::size_t size = 1 << 16;
    std::mt19937 random(2);
    auto plan = engine<std::complex<double>>().make_real_plan(size);
    std::vector<std::complex<double>> bins(plan.bin_count());
    std::size_t bin = 1;
    for (const auto& [hertz, gain] : steps)
        for (; double(bin) < hertz / 48000 * size; ++bin)
            bins[bin] = std::polar(50 * std::pow(10, gain / 20), double(random() % 62832) / 10000);
    std::vector<double> samples(size);
    plan.inverse(bins, samples);
    return {samples.begin(), samples.end()};
}

/// 0 for none. It must be the same at every gain.
double cutoff_of(const floats& sound) {
    std::vector<double> found;
    for (const float gain : {1.0F, 0.1F, 1e-5F, 30.0F}) {
        floats scaled = sound;
        std::ranges::transform(sound, scaled.begin(), [gain](float sample) { return gain * sample; });
        found.push_back(read_out({{"interval", whole}}, scaled, meter_timing::centred).at(0).cutoff);
        EXPECT_NEAR(found.back(), found.front(), 50) << gain;
    }
    return found.front();
}

TEST(Cutoff, IsTheCliffWithNothingButRoundingAbove) {
    EXPECT_NEAR(cutoff_of(stairs({{8000, 0}, {16000, -40}, {24000, -60}})), 16000, 100);
    // A dull voice over a mix whose treble goes on.
    EXPECT_EQ(cutoff_of(stairs({{8000, 0}, {13000, -25}, {18000, -30}, {24000, -35}})), 0);
}

TEST(Cutoff, AFaintCliffYieldsToOneWithSoundUnderIt) {
    // A dithered transcode at twice its rate.
    EXPECT_NEAR(cutoff_of(stairs({{3000, 0}, {8000, -60}, {11000, -85}})), 8000, 100);
    // A resampler's images, far above the sound.
    EXPECT_NEAR(cutoff_of(stairs({{8000, 0}, {18000, -130}, {21000, -95}})), 8000, 150);
}

TEST(Cutoff, ALiveMeterKeepsReadingHoweverTheStreamIsCut) {
    const floats dull = stairs({{5000, -40}});
    const floats bright = stairs({{16000, 0}});
    floats sound;
    for (int part = 0; part < 12; ++part)
        std::ranges::copy(part < 4 ? dull : bright, std::back_inserter(sound));
    const auto rows = read_out({}, sound, meter_timing::prompt);
    EXPECT_EQ(rows.at(0).cutoff, 0);
    EXPECT_NEAR(rows.at(15).cutoff, 5000, 150);
    EXPECT_NEAR(rows.back().cutoff, 16000, 150);
    EXPECT_EQ(rows, read_out({}, sound, meter_timing::prompt, {}, 1001));
}

TEST(Cutoff, OutlastsBreaksAndOtherOptionsButNoReset) {
    audio_meter meter({}, {});
    const auto cutoff_after = [&](const floats& sound) {
        const auto skip_readings = [&] {
            while (meter.next()) {
            }
        };
        push_all(meter, sound, skip_readings);
        meter.finish();
        skip_readings();
        return meter.value("cutoff");
    };
    const double found = cutoff_after(stairs({{16000, 0}}));
    EXPECT_NEAR(found, 16000, 150);
    meter.resume();
    EXPECT_EQ(cutoff_after(floats(100)), found);
    meter.reconfigure({{"input-rate", 8000}}, {});
    EXPECT_EQ(cutoff_after(floats(100)), found);
    meter.reset();
    EXPECT_TRUE(std::isnan(cutoff_after(floats(100))));
}

TEST(Cutoff, IsThatOfTheChosenChannel) {
    const floats left = stairs({{8000, 0}});
    const floats right = stairs({{16000, 0}});
    const void* const planes[] = {left.data(), right.data()};
    for (const unsigned channel : {1, 2}) {
        audio_meter meter({{opt::input_channel, channel}}, {.channels = 2});
        const auto skip_readings = [&] {
            while (meter.next()) {
            }
        };
        for (std::size_t done = 0; done < left.size(); skip_readings())
            done += meter.push({planes, done, left.size() - done});
        meter.finish();
        skip_readings();
        EXPECT_NEAR(meter.value("cutoff"), 8000 * channel, 150);
    }
}

TEST(Cutoff, AToneIsNoCliff) {
    for (const double hertz : {3000.0, 5000.0, 12345.0}) {
        floats tone = cosine(hertz, 48000, 0.5);
        EXPECT_EQ(cutoff_of(tone), 0) << hertz;
        std::ranges::transform(tone, noise(48000), tone.begin(), [](float a, float b) { return a + b / 20000; });
        EXPECT_EQ(cutoff_of(tone), 0) << hertz;
    }
}

}  // namespace
}  // namespace kfft::checks
