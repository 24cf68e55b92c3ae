// What the transforms and the ends of a stream look like.
#include "audio/signals.hpp"
#include "pictures.hpp"

namespace kfft::render::checks {
namespace {

/// The spread in dB of the levels that the columns from `first` on show once the noise has been averaged.
double spread_of(audio_setup setup, int first) {
    setup.options.set(opt::smoothing, 1000);
    setup.options.set(opt::fall_time, 0).set(opt::peak_hold, 0);
    const image picture = picture_of(setup, kfft::checks::pink_noise(1 << 21));
    std::vector<double> levels;
    for (int x = first; x < picture.width; ++x)
        if (const double level = picture.top_level(x); level > -120)
            levels.push_back(level);
    EXPECT_GT(levels.size(), 20U);
    return std::ranges::max(levels) - std::ranges::min(levels);
}

TEST(PinkNoise, IsFlatInTheDefaultBars) {
    EXPECT_LE(spread_of(plain(view_kind::bars, 1280, 720), 0), 1);
}

TEST(PinkNoise, IsLevelInALineThatIsTiltedByThree) {
    EXPECT_LE(spread_of(plain(view_kind::line, 128, 720).with({{"fft-size", 256}, {"tilt", 3}}), 4), 1);
}

TEST(EveryTransform, SingleClickShowsWhereverItLies) {
    for (const char* transform : {"stft", "multi", "cqt"})
        for (const std::size_t hop : {0, 9000}) {
            auto setup =
                plain(view_kind::overview, 40, 88)
                    .with({{opt::hop_size, hop}, {opt::freq_scale, freq_scale::note}, {"transform", transform}});
            for (const std::size_t place : {0, 12000, 12130, 12260, 12390, 16500, 23999}) {
                std::vector<float> samples(24000);
                samples[place] = 1;
                const image picture = picture_of(setup, samples);
                const int column = picture.brightest_column(0, 0, 40);
                EXPECT_GT(picture.level(column, 0), -65) << transform << " " << hop << " " << place;
                EXPECT_NEAR(column, double(place) / 600, 2) << transform << " " << hop << " " << place;
            }
        }
}

TEST(Bars, AreAsPromptInEveryTransform) {
    for (const char* transform : {"auto", "stft", "cqt"})
        EXPECT_EQ(lookahead_of(plain(view_kind::bars, 320, 100).with({{"transform", transform}})), 1024U) << transform;
}

TEST(Bars, KeepOneWindowWhereASizeIsSet) {
    const auto setup = plain(view_kind::bars, 320, 100);
    const std::vector<float> bass = tone(40, 1);
    const image sized = picture_of(setup.with({{"fft-size", 2048}}), bass);
    EXPECT_TRUE(sized == picture_of(setup.with({{"transform", "stft"}}), bass));
    EXPECT_FALSE(sized == picture_of(setup, bass));
}

/// Rows 0 to 24 of 100 lie above 18 kHz.
double highest_above_the_cliff(const image& picture, int x) {
    return picture.level(x, picture.brightest_row(x, 0, 25));
}

TEST(Ends, ShowNoStripeAboveACliffButDoShowAClick) {
    const std::vector<float> longer = kfft::checks::pink_noise(1 << 16, 16000.0 / 48000);
    for (const padding edges : {padding::zeros, padding::reflect})
        for (const std::size_t start : {100, 5003, 20000}) {
            auto setup = plain(view_kind::overview, 64, 100);
            setup.options.set(opt::padding, edges);
            std::vector<float> excerpt(&longer[start], &longer[start + 32000]);
            const image clean = picture_of(setup, excerpt);
            for (int x = 0; x < 64; ++x) {
                EXPECT_LT(highest_above_the_cliff(clean, x), -115) << start << ", column " << x;
                EXPECT_GT(clean.level(x, 90), -90) << start << ", column " << x;
            }
            excerpt.front() += 0.5F;
            excerpt.back() += 0.5F;
            const image clicked = picture_of(setup, excerpt);
            EXPECT_GT(highest_above_the_cliff(clicked, 0), -80) << start;
            EXPECT_GT(highest_above_the_cliff(clicked, 63), -80) << start;
        }
}

TEST(Ends, ShowNoStripeForAnOffset) {
    auto setup = plain(view_kind::overview, 16, 100);
    setup.options.set(opt::freq_scale, freq_scale::log);
    setup.options.set("transform", "multi");
    std::vector<float> samples = noise(192000);
    for (float& sample : samples)
        sample = 0.3F + 1e-4F * sample;
    const image picture = picture_of(setup, samples);
    for (const int x : {0, 15})
        for (int y = 0; y < 90; ++y)
            EXPECT_LT(picture.level(x, y), -90) << "column " << x << ", row " << y;
}

}  // namespace
}  // namespace kfft::render::checks
