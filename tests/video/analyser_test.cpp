// What the element's tests cannot reach: the C++ interface.
#include <kfft/error.hpp>
#include <kfft/video_stream.hpp>

#include <gtest/gtest.h>

#include <limits>
#include <numbers>
#include <vector>

namespace kfft::detail {
namespace {

using floats = std::vector<float>;

TEST(VideoNumbers, RefusesValuesThatAreNoNumber) {
    const float nan = std::numeric_limits<float>::quiet_NaN();
    EXPECT_THROW(video_numbers({}, {.width = 2, .height = 2, .black = nan}), error);
    EXPECT_THROW(video_numbers({}, {.width = 2, .height = 2, .components = {{{.weight = nan}}}}), error);
}

TEST(VideoNumbers, ReadsAll32BitsOfAWord) {
    video_numbers analyser({{opt::detrend, detrend::none}, {opt::unit, unit::magnitude}},
                           {.width = 1, .height = 1, .word_bytes = 4, .components = {{{4, 0, 0xffffffff, 0x1p-32F}}}});
    for (const std::uint32_t word : {0xffffffffU, 0xc0000000U, 0x40000000U, 1U}) {
        float luma = 0;
        analyser.process({{{{&word, 4}}}}, {&luma});
        EXPECT_FLOAT_EQ(luma, static_cast<float>(word) * 0x1p-32F);
    }
}

TEST(VideoNumbers, RefusesAFloatThatIsNoNumberOrFarTooLargeAndGoesOn) {
    video_numbers analyser(
        {{opt::detrend, detrend::none}, {opt::window, window_shape::rectangular}, {opt::unit, unit::magnitude}},
        {.width = 40, .height = 3, .word_bytes = 4, .components = {{{4, 0, 0, 1}}}, .has_floats = true});
    floats pixels(120, 2.5F);
    floats values(120);
    for (const float bad : {std::numeric_limits<float>::quiet_NaN(), -2e6F})
        for (const std::size_t place : {0, 57, 119}) {
            pixels[place] = bad;
            EXPECT_THROW(analyser.process({{{{pixels.data(), 160}}}}, {values.data()}), error) << place;
            pixels[place] = 2.5F;
            analyser.process({{{{pixels.data(), 160}}}}, {values.data()});
            EXPECT_FLOAT_EQ(values[60], 2.5F);
        }
}

TEST(VideoNumbers, ARealNegativeBinHasAPhaseOfPlusPiOnBothSidesOfDc) {
    const std::uint8_t pixels[] = {0, 200, 255, 200, 0, 200, 255, 200};
    video_numbers analyser({{opt::window, window_shape::rectangular}, {opt::unit, unit::phase}}, {4, 2});
    floats phases(8);
    analyser.process({{{{pixels, 4}}}}, {phases.data()});
    for (const std::size_t column : {0, 1, 3})
        EXPECT_EQ(phases[4 + column], std::numbers::pi_v<float>) << column;
}

TEST(VideoNumbers, ReadsAFrameThatIsStoredFromTheBottomUp) {
    const std::uint8_t down[] = {3, 1, 4, 1, 5, 9, 2, 6, 5};
    const std::uint8_t up[] = {2, 6, 5, 1, 5, 9, 3, 1, 4};
    video_numbers analyser({{opt::unit, unit::complex}}, {3, 3});
    floats expected(12);
    floats found(12);
    analyser.process({{{{down, 3}}}}, {expected.data()});
    analyser.process({{{{up + 6, -3}}}}, {found.data()});
    EXPECT_EQ(found, expected);
    EXPECT_THROW(analyser.process({{{{up + 6, -2}}}}, {found.data()}), error);
}

TEST(VideoNumbers, RefusesWhatItCannotReadAndStillWorks) {
    const option_set settings{
        {opt::detrend, detrend::none}, {opt::unit, unit::power}, {opt::backend, backend_kind::software}};
    EXPECT_THROW(video_numbers(settings, {0, 2}), error);
    EXPECT_THROW(video_numbers(settings, {.width = 2, .height = 2, .word_bytes = 3}), error);
    EXPECT_THROW(video_numbers(settings, {.width = 2, .height = 2, .word_bytes = 2}), error);
    EXPECT_THROW(video_numbers(settings, {.width = 2, .height = 2, .component_count = 4}), error);

    video_numbers analyser(settings, {2, 2});
    const std::uint8_t white[] = {255, 255, 255, 255};
    const video_frame frame{{{{white, 2}}}};
    floats power(4);
    EXPECT_THROW(analyser.process({}, {power.data()}), error);
    EXPECT_THROW(analyser.process({{{{white, 1}}}}, {power.data()}), error);
    EXPECT_THROW(analyser.process(frame, {power.data()}, -1), error);
    analyser.process(frame, {power.data()});
    EXPECT_NEAR(power.at(3), 1, 1e-6);
}

}  // namespace
}  // namespace kfft::detail
