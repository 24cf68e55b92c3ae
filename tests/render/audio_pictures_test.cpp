#include "pictures.hpp"

#include "render/chart/palette.hpp"

#include <kfft/option_info.hpp>

#include <array>

namespace kfft::render::checks {
namespace {

constexpr double half_scale = -6.02;
/// One step of a palette over 120 dB.
constexpr double shade = 0.5;
constexpr double on_a_bin = 48000.0 / 2048 * 128;
constexpr std::array over_time{view_kind::spectrogram, view_kind::overview};
constexpr std::array view_kinds{view_kind::spectrogram, view_kind::overview, view_kind::bars, view_kind::line};

int count_bright_runs(const image& picture, int y) {
    int runs = 0;
    for (int x = 0; x < picture.width; ++x)
        runs += picture.grey(x, y) > 20 && (x == 0 || picture.grey(x - 1, y) <= 20);
    return runs;
}

TEST(Overview, UnsetRangeFollowsTheNormalizationAndGain) {
    const std::vector<float> samples = tone(on_a_bin, 1, 48000, 0.1);
    for (const normalization kind : {normalization::amplitude, normalization::density, normalization::none})
        for (const double gain : {1.0, 32768.0}) {
            auto setup = plain(view_kind::overview, 100, 100, 48000);
            setup.options.unset(opt::min_db).set(opt::normalization, kind).set(opt::input_gain, gain);
            EXPECT_NEAR(picture_of(setup, samples).peak_level(50), -20, 5 + shade) << gain;
        }
}

TEST(Overview, ClickNearTheEndIsInItsColumn) {
    for (const unsigned rate : {8000, 16000, 22050, 44100, 48000}) {
        std::vector<float> samples(15 * rate);
        samples[149 * rate / 10] = 1;
        EXPECT_EQ(picture_of(plain(view_kind::overview, 400, 100, rate), samples).brightest_column(50, 0, 400), 397)
            << rate;
    }
}

TEST(Overview, FirstAndLastSamplesShow) {
    for (const std::size_t length : {51200, 1000001}) {
        std::vector<float> samples(length);
        samples.front() = samples.back() = 1;
        const image picture = picture_of(plain(view_kind::overview, 90, 20), samples);
        EXPECT_GT(picture.level(0, 10), -80) << length;
        EXPECT_GT(picture.level(89, 10), -80) << length;
        EXPECT_EQ(picture.grey(45, 10), 0) << length;
    }
}

TEST(Overview, HundredSamplesFillThePicture) {
    const image picture = picture_of(plain(view_kind::overview, 320, 240), tone(12000, 100 / 48000.0));
    for (const int x : {0, 160, 319}) {
        EXPECT_NEAR(picture.brightest_row(x), 119, 3);
        EXPECT_GT(picture.peak_level(x), -30);
    }
}

TEST(Overview, RateChangeLosesNeitherPart) {
    for (const bool rising : {false, true}) {
        auto setup = plain(view_kind::overview, 200, 240, rising ? 16000 : 48000);
        audio_painter painter = setup.painter();
        for (int part = 0; part < 2; ++part) {
            push(painter, tone(setup.input.rate == 48000 ? 18000 : 3000, 2, setup.input.rate));
            setup.input.rate = 64000 - setup.input.rate;
            if (part == 0)
                setup.apply_to(painter);
        }
        painter.finish();
        const image picture = painted(painter, setup.output);
        for (const int x : {3, 96, 103, 196}) {
            EXPECT_NEAR(picture.brightest_row(x), (x < 100) == rising ? 209 : 59, 1) << x << " rising " << rising;
            EXPECT_NEAR(picture.peak_level(x), half_scale, shade) << x << " rising " << rising;
        }
    }
}

/// Two seconds with a tone in the second of two channels, and then two of mono silence.
image picture_after_losing_a_channel(view_kind view) {
    auto setup = plain(view, 200, 240);
    setup.options.set(opt::channel_mode, channel_mode::separate);
    setup.options.set(opt::span, 4);
    setup.input.channels = 2;
    audio_painter painter = setup.painter();
    for (const float sample : tone(12000, 2))
        push(painter, std::array{0.0F, sample}, 2);
    setup.input.channels = 1;
    setup.apply_to(painter);
    push_silence(painter, 96000);
    painter.finish();
    return painted(painter, setup.output);
}

TEST(Overview, KeepsThePanelOfAChannelThatHasGone) {
    const image picture = picture_after_losing_a_channel(view_kind::overview);
    EXPECT_NEAR(picture.brightest_row(50), 180, 2);
    EXPECT_NEAR(picture.peak_level(50), half_scale, shade);
    EXPECT_EQ(picture.peak_level(150), -120);
}

TEST(Spectrogram, PanelsThatBecomeOneKeepTheirMeanPower) {
    EXPECT_NEAR(picture_after_losing_a_channel(view_kind::spectrogram).peak_level(50), half_scale - 3.01, shade);
}

TEST(OverTime, EachOf24ClicksShowsAtEverySizeAndSpan) {
    for (const view_kind view : over_time)
        for (const std::size_t seconds : {4, 60})
            for (const std::size_t width : {100, 401, 3840}) {
                auto setup = plain(view, width, 8);
                setup.options.set(opt::span, static_cast<double>(seconds));
                std::vector<float> samples(seconds * 48000);
                for (std::size_t click = 0; click < 24; ++click)
                    samples[(2 * click + 1) * samples.size() / 48 + 37 * click] = 1;
                EXPECT_EQ(count_bright_runs(picture_of(setup, samples), 4), 24) << seconds << " s, width " << width;
            }
}

TEST(OverTime, ToneHasItsLevelAtAnyLengthSizeAndScale) {
    const std::vector<float> samples = tone(1000, 100, 8000);
    for (const view_kind view : over_time)
        for (const std::size_t seconds : {1, 100})
            for (const picture_format size : {picture_format{16, 9}, {160, 90}, {300, 701}, {40, 2160}})
                for (const freq_scale scale :
                     {freq_scale::linear, freq_scale::log, freq_scale::mel, freq_scale::note}) {
                    auto setup = plain(view, size.width, size.height, 8000);
                    setup.options.set(opt::span, static_cast<double>(seconds));
                    setup.options.set(opt::freq_scale, scale);
                    const auto brightest = [&] {
                        const image picture = picture_of(setup, std::span(samples).first(seconds * 8000));
                        return picture.grey(picture.width / 2, picture.brightest_row(picture.width / 2));
                    };
                    SCOPED_TRACE(testing::Message()
                                 << seconds << " s, height " << size.height << ", scale " << int(scale));
                    // Where the rows are bands, two of them may share the tone.
                    if (scale == freq_scale::log) {
                        EXPECT_NEAR(brightest(), 239, 3);
                        setup.options.set("transform", "stft");
                    }
                    EXPECT_EQ(brightest(), 242);
                }
}

TEST(OverTime, FramesThatShareAColumnGiveTheirMeanPower) {
    std::vector<float> samples = tone(on_a_bin, 20);
    std::fill(samples.begin() + 480000, samples.end(), 0.0F);
    EXPECT_NEAR(picture_of(plain(view_kind::overview, 1, 50), samples).peak_level(0), half_scale - 3.01, shade);
}

TEST(OverTime, BandsAreStepsThatKeepATonesLevel) {
    auto setup = plain(view_kind::overview, 10, 320)
                     .with({{opt::fft_size, 16384}, {opt::freq_scale, freq_scale::log}, {opt::bands, 32}});
    const std::vector<double> centres = setup.painter().frequencies();
    ASSERT_EQ(centres.size(), 32U);
    for (const int band : {8, 17, 31}) {
        const image picture = picture_of(setup, tone(centres[band], 1));
        for (int y = 310 - 10 * band; y < 320 - 10 * band; ++y)
            EXPECT_NEAR(picture.level(5, y), half_scale, shade) << "band " << band << ", row " << y;
    }
}

TEST(OverTime, SeparateChannelsGetAPanelEach) {
    auto setup = plain(view_kind::overview, 20, 482);
    setup.input.channels = 3;
    setup.options.set(opt::channel_mode, channel_mode::separate);
    std::vector<float> samples(3 * 9600);
    for (std::size_t channel = 0; channel < 3; ++channel) {
        const std::vector<float> own = tone(6000.0 * static_cast<double>(channel + 1), 0.2);
        for (std::size_t i = 0; i < own.size(); ++i)
            samples[3 * i + channel] = own[i];
    }
    const image picture = picture_of(setup, samples);
    EXPECT_TRUE(picture.is_fully_painted());
    for (int panel = 0; panel < 3; ++panel)
        EXPECT_NEAR(picture.brightest_row(10, 161 * panel, 161 * panel + 160), 161 * panel + 119 - 40 * panel, 1);
}

TEST(OverTime, PhaseTakesItsColourFromACyclicMap) {
    auto setup = plain(view_kind::overview, 8, 1025);
    setup.options.set(opt::unit, unit::phase);
    const palette colours = colour_scale::for_phase({}, {}).colours();
    // Each window holds whole cycles of a sine, whose phase is -90 degrees.
    const image picture = picture_of(setup, tone(on_a_bin, 1));
    EXPECT_EQ(picture.at(4, 1024 - 128), colours[64]);
    EXPECT_EQ(picture.at(4, 500), 0xff000000U) << "a bin under min-db is black";
    EXPECT_NEAR(colours.front() >> 8 & 0xff, colours.back() >> 8 & 0xff, 2);
}

TEST(Spectrogram, ScrollsToTheLeftAtTheSpansPace) {
    const auto setup = plain(view_kind::spectrogram, 1000, 10);
    audio_painter painter = setup.painter();
    push_silence(painter, 48000 * 30);
    push(painter, std::vector{1.0F});
    push_silence(painter, lookahead_of(setup));
    for (int seconds = 1; seconds < 10; seconds += 4) {
        push_silence(painter, seconds == 1 ? 48000 : 4 * 48000);
        EXPECT_NEAR(painted(painter, setup.output).brightest_column(5, 0, 1000), 999 - 100 * seconds, 1);
    }
    painter.reset();
    EXPECT_EQ(count_bright_runs(painted(painter, setup.output), 5), 0);
}

TEST(Spectrogram, ClampsMaxFreqWhenTheRateFallsAndCarriesOn) {
    auto setup = plain(view_kind::spectrogram, 100, 80);
    setup.options.set(opt::max_freq, 20000);
    setup.options.set(opt::span, 2);
    audio_painter painter = setup.painter();
    push(painter, tone(on_a_bin, 1));
    setup.input.rate = 16000;
    setup.apply_to(painter);
    push(painter, tone(6000, 1, 16000));
    const image picture = painted(painter, setup.output);
    EXPECT_EQ(painter.frequencies().back(), 8000);
    EXPECT_NEAR(picture.brightest_row(25), 49, 2);
    EXPECT_NEAR(picture.brightest_row(75), 19, 1);
}

TEST(Reassignment, ThinsAToneAndKeepsItsLevel) {
    auto setup = plain(view_kind::overview, 300, 400);
    setup.options.set(opt::max_freq, 2000);
    const auto rows_lit = [](const image& picture) {
        int rows = 0;
        for (int y = 0; y < picture.height; ++y)
            rows += picture.level(150, y) > -40;
        return rows;
    };
    const std::vector<float> samples = tone(1012.7, 0.5);
    EXPECT_GT(rows_lit(picture_of(setup, samples)), 15);
    setup.options.set(opt::reassign, true);
    const image picture = picture_of(setup, samples);
    EXPECT_EQ(rows_lit(picture), 1);
    for (int x = 100; x < 200; ++x)
        EXPECT_NEAR(picture.level(x, 399 - 202), half_scale, shade) << x;
}

TEST(Reassignment, IsWeightedAndCalibrated) {
    auto setup = plain(view_kind::overview, 300, 400);
    setup.options.set(opt::max_freq, 200);
    setup.options.set(opt::fft_size, 8192);
    setup.options.set(opt::reassign, true);
    const std::vector<float> samples = tone(100.2, 0.5);
    const double unweighted = picture_of(setup, samples).peak_level(150);
    setup = setup.with({{"weighting", "a"}, {"calibration", 10}, {"max-db", 0}});
    EXPECT_NEAR(picture_of(setup, samples).peak_level(150), unweighted - 19.1 + 10, 2 * shade);
}

TEST(Reassignment, ThinsAClickAndLeavesItWhole) {
    auto setup = plain(view_kind::overview, 375, 300);
    setup.options.set(opt::freq_scale, freq_scale::log);
    setup.options.set(opt::reassign, true);
    std::vector<float> samples(48000);
    samples[200 * 128 + 20] = 1;
    const image picture = picture_of(setup, samples);
    for (int y = 0; y < 300; ++y) {
        EXPECT_GT(picture.level(200, y), -80) << y;
        EXPECT_EQ(picture.grey(198, y) + picture.grey(202, y), 0) << y;
    }
}

TEST(Bars, DefaultToALogScale) {
    auto setup = plain(view_kind::bars, 1280, 720);
    const std::vector<double> centres = setup.painter().frequencies();
    EXPECT_NEAR(centres[1] / centres[0], centres[41] / centres[40], 1e-9);
    setup.options.set(opt::freq_scale, freq_scale::linear);
    const std::vector<double> even = setup.painter().frequencies();
    EXPECT_NEAR(even[1] - even[0], even[41] - even[40], 1e-6);
}

TEST(Levels, HoldAndFallInSecondsAtAnyHop) {
    for (const view_kind view : {view_kind::bars, view_kind::line})
        for (const std::size_t hop : {120, 960})
            for (const double hold : {0.0, 1.0}) {
                auto setup = plain(view, 200, 480)
                                 .with({{opt::fft_size, 960},
                                        {opt::hop_size, hop},
                                        {opt::bands, 4},
                                        {opt::freq_scale, freq_scale::linear}});
                setup.options.set(opt::fall_time, 2);
                setup.options.set(opt::peak_hold, hold);
                audio_painter painter = setup.painter();
                push(painter, tone(3000, 0.51));
                push_silence(painter, lookahead_of(setup));
                for (const double seconds : {0.0, 0.5, 1.0, 1.5}) {
                    EXPECT_NEAR(painted(painter, setup.output).top_level(25),
                                half_scale - 60 * std::max(0.0, seconds - hold), 1.3)
                        << "hop " << hop << ", hold " << hold << ", after " << seconds << " s";
                    push_silence(painter, 24000);
                }
            }
}

TEST(Levels, SmoothingFallsByOneOverEInItsTime) {
    for (const std::size_t hop : {240, 960}) {
        auto setup =
            plain(view_kind::line, 100, 1200).with({{opt::fft_size, 960}, {opt::hop_size, hop}, {opt::smoothing, 0.1}});
        setup.options.set(opt::fall_time, 0).set(opt::peak_hold, 0);
        audio_painter painter = setup.painter();
        push(painter, tone(3000, 1));
        push_silence(painter, 4800);
        const double before = painted(painter, setup.output).top_level(12);
        push_silence(painter, 4800);
        EXPECT_NEAR(painted(painter, setup.output).top_level(12) - before, -4.343, 0.15) << hop;
    }
}

TEST(EveryView, PaintingAndBlockSizesChangeNoLaterPicture) {
    const std::vector<float> samples = noise(60000);
    std::minstd_rand random(7);
    for (int trial = 0; trial < 48; ++trial) {
        auto setup = plain(view_kinds.at(trial % 4), 1 + random() % 120, 1 + random() % 60)
                         .with({{opt::fft_size, 64 + random() % 400},
                                {opt::hop_size, trial % 3 == 0 ? 200 + random() % 9000 : 0}});
        setup.options.set(opt::padding, static_cast<padding>(random() % 3));
        setup.options.set(opt::span, std::pow(10.0, static_cast<double>(random() % 40) / 10 - 3));
        setup.options.set(opt::reassign, trial % 8 < 2);
        audio_painter painter = setup.painter();
        for (std::size_t done = 0; done < samples.size();) {
            const std::size_t length = std::min<std::size_t>(random() % 3000, samples.size() - done);
            push(painter, std::span(samples).subspan(done, length));
            (void)painted(painter, setup.output);
            done += length;
        }
        painter.finish();
        EXPECT_TRUE(painted(painter, setup.output) == picture_of(setup, samples)) << "trial " << trial;
    }
}

TEST(EveryView, KeepsItsPictureAndPendingSamplesThroughAResizeAndNewColours) {
    const std::vector<float> samples = tone(on_a_bin, 1);
    for (const view_kind view : view_kinds) {
        auto wanted = plain(view, 1200, 500);
        wanted.options.set(opt::span, 1);
        auto first = wanted;
        first.output = {1100, 300, pixel_order::rgba};
        first.options.set(opt::colormap, colormap::turbo);
        audio_painter painter = first.painter();
        push(painter, std::span(samples).first(30000));
        wanted.apply_to(painter);
        push(painter, std::span(samples).subspan(30000));
        painter.finish();
        EXPECT_TRUE(painted(painter, wanted.output) == picture_of(wanted, samples)) << static_cast<int>(view);
    }
}

TEST(EveryView, PaintsEveryPixelAtAnySize) {
    const std::vector<float> samples = noise(6 * 3000);
    for (const view_kind view : view_kinds)
        for (const picture_format size : {picture_format{1, 1}, {3, 700}, {700, 3}, {108, 63}, {160, 90}, {641, 361}})
            for (const channel_mode mode : {channel_mode::average, channel_mode::separate}) {
                const audio_setup setup{
                    {{opt::channel_mode, mode}, {opt::view, view}, {opt::title, "A title"}}, {44100, 6}, size};
                EXPECT_TRUE(picture_of(setup, samples).is_fully_painted()) << size.width << "x" << size.height;
                EXPECT_TRUE(picture_of(setup, {}).is_fully_painted()) << size.width << "x" << size.height;
            }
}

TEST(EveryView, TakesSamplesThatAreNotNumbersAsSilence) {
    for (const view_kind view : view_kinds) {
        const auto setup = plain(view, 64, 48);
        audio_painter painter = setup.painter();
        push(painter, std::vector(5000, NAN));
        painter.finish();
        EXPECT_TRUE(painted(painter, setup.output) == picture_of(setup, std::vector(5000, 0.0F)));
        EXPECT_TRUE(painter.take_warning());
        EXPECT_FALSE(painter.take_warning());
    }
}

TEST(EveryView, HoldsNoTraceOfBadSamplesInSmoothingOrPeaks) {
    std::vector<float> clean = noise(20000);
    std::vector<float> spoilt = clean;
    for (const auto& [index, value] : {std::pair{3000, NAN}, {6000, INFINITY}, {9000, -3e16F}}) {
        clean[index] = 0;
        spoilt[index] = value;
    }
    for (const view_kind view : view_kinds) {
        auto setup = plain(view, 64, 48);
        setup.options.set(opt::smoothing, 0.2);
        setup.options.set(opt::peak_hold, 60);
        EXPECT_TRUE(picture_of(setup, spoilt) == picture_of(setup, clean));
    }
}

TEST(Refusals, NameTheSetting) {
    const auto refused = [](const audio_setup& setup, const char* cause) { setup.expect_refusal(cause); };
    refused({.output = {16385, 10}}, "picture width");
    refused({.output = {16384, 16384}}, "picture size");
    refused({.options = {{"min-db", -10}, {"max-db", -20}}}, "min-db");
    refused({.options = {{"min-freq", 30000}}}, "min-freq");
    refused({.options = {{"unit", "phase"}, {"view", "bars"}}}, "unit=phase");
    refused({.options = {{"view", "line"}, {"reassign", true}}}, "reassign");
    refused({.options = {{"fft-size", 4194304}, {"reassign", true}}, .input = {48000, 64}}, "fft-size");
    audio_setup unchecked;
    option_info(opt::span).set_unchecked(unchecked.options, 0);
    refused(unchecked, "span");
}

TEST(Refusals, ChangeNothing) {
    const auto setup = plain(view_kind::spectrogram, 64, 48);
    const std::vector<float> samples = noise(20000);
    audio_painter painter = setup.painter();
    push(painter, std::span(samples).first(9000));
    EXPECT_THROW(setup.with({{"fft-size", 512}, {"max-db", -130}}).apply_to(painter), error);
    push(painter, std::span(samples).subspan(9000));
    painter.finish();
    EXPECT_TRUE(painted(painter, setup.output) == picture_of(setup, samples));
}

TEST(Colours, MatchThePublishedEndsInBothPixelOrders) {
    const auto ends = [](colormap map) {
        const palette colours = colour_scale::for_levels({{opt::colormap, map}}, {-120, 0}, {}).colours();
        return std::pair{colours.front(), colours.back()};
    };
    EXPECT_EQ(ends(colormap::inferno), std::pair(0xff000004U, 0xfffcffa4U));
    EXPECT_EQ(ends(colormap::magma), std::pair(0xff000004U, 0xfffcfdbfU));
    EXPECT_EQ(ends(colormap::viridis), std::pair(0xff440154U, 0xfffde725U));
    EXPECT_EQ(ends(colormap::cividis), std::pair(0xff00224eU, 0xfffee838U));
    EXPECT_EQ(ends(colormap::turbo), std::pair(0xff30123bU, 0xff7a0403U));
    EXPECT_EQ(pixel_of(0x440154, pixel_order::rgba), 0xff540144U);
}

}  // namespace
}  // namespace kfft::render::checks
