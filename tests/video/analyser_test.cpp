// What the element's tests cannot reach: the C++ interface.
#include <kfft/error.hpp>
#include <kfft/video_analyser.hpp>

#include <gtest/gtest.h>

#include <limits>
#include <numbers>
#include <vector>

namespace kfft::detail {
namespace {

using floats = std::vector<float>;

TEST(VideoAnalyser, RefusesValuesThatAreNoNumberOrNoChoice) {
    const float nan = std::numeric_limits<float>::quiet_NaN();
    EXPECT_THROW(video_analyser({}, {.width = 2, .height = 2, .black = nan}), error);
    EXPECT_THROW(video_analyser({}, {.width = 2, .height = 2, .components = {{{.weight = nan}}}}), error);
    for (const int value : {-1, 99})
        for (const analysis_settings& settings : {analysis_settings{.window = window_shape(value)},
                                                  {.detrend = detrend(value)},
                                                  {.normalization = normalization(value)},
                                                  {.unit = unit(value)},
                                                  {.backend = backend_kind(value)}})
            EXPECT_THROW(video_analyser(settings, {2, 2}), error) << value;
}

TEST(VideoAnalyser, ReadsAll32BitsOfAWord) {
    video_analyser analyser({.detrend = detrend::none, .unit = unit::magnitude},
                            {.width = 1, .height = 1, .word_bytes = 4, .components = {{{4, 0, 0xffffffff, 0x1p-32F}}}});
    for (const std::uint32_t word : {0xffffffffU, 0xc0000000U, 0x40000000U, 1U}) {
        float luma = 0;
        analyser.analyse({{{{&word, 4}}}}, {&luma, 1});
        EXPECT_FLOAT_EQ(luma, static_cast<float>(word) * 0x1p-32F);
    }
}

TEST(VideoAnalyser, ARealNegativeBinHasAPhaseOfPlusPiOnBothSidesOfDc) {
    const std::uint8_t pixels[] = {0, 200, 255, 200, 0, 200, 255, 200};
    video_analyser analyser({.window = window_shape::rectangular, .unit = unit::phase}, {4, 2});
    floats phases(8);
    analyser.analyse({{{{pixels, 4}}}}, phases);
    for (const std::size_t column : {0, 1, 3})
        EXPECT_EQ(phases[4 + column], std::numbers::pi_v<float>) << column;
}

TEST(VideoAnalyser, ReadsAFrameThatIsStoredFromTheBottomUp) {
    const std::uint8_t down[] = {3, 1, 4, 1, 5, 9, 2, 6, 5};
    const std::uint8_t up[] = {2, 6, 5, 1, 5, 9, 3, 1, 4};
    video_analyser analyser({.unit = unit::complex}, {3, 3});
    floats expected(analyser.frame_size());
    floats found(analyser.frame_size());
    analyser.analyse({{{{down, 3}}}}, expected);
    analyser.analyse({{{{up + 6, std::size_t(-3)}}}}, found);
    EXPECT_EQ(found, expected);
    EXPECT_THROW(analyser.analyse({{{{up + 6, std::size_t(-2)}}}}, found), error);
}

TEST(VideoAnalyser, RefusesWhatItCannotReadAndStillWorks) {
    const analysis_settings settings{.detrend = detrend::none, .unit = unit::power, .backend = backend_kind::software};
    EXPECT_THROW(video_analyser(settings, {0, 2}), error);
    EXPECT_THROW(video_analyser(settings, {.width = 2, .height = 2, .word_bytes = 3}), error);
    EXPECT_THROW(video_analyser(settings, {.width = 2, .height = 2, .word_bytes = 2}), error);
    EXPECT_THROW(video_analyser(settings, {.width = 2, .height = 2, .component_count = 4}), error);

    video_analyser analyser(settings, {2, 2});
    const std::uint8_t white[] = {255, 255, 255, 255};
    const video_frame frame{{{{white, 2}}}};
    floats power(analyser.frame_size());
    EXPECT_THROW(analyser.analyse({}, power), error);
    EXPECT_THROW(analyser.analyse({{{{white, 1}}}}, power), error);
    EXPECT_THROW(analyser.analyse(frame, std::span(power).first(3)), error);
    EXPECT_THROW(analyser.analyse(frame, power, -1), error);
    analyser.analyse(frame, power);
    EXPECT_NEAR(power.at(3), 1, 1e-6);
}

}  // namespace
}  // namespace kfft::detail
