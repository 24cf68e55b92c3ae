#include <kfft/error.hpp>
#include <kfft/video_inverse.hpp>
#include <kfft/video_stream.hpp>

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <limits>
#include <random>
#include <vector>

namespace kfft {
namespace {

using bytes = std::vector<std::uint8_t>;

TEST(VideoInverse, GivesBackEveryPixelAtAnySize) {
    const option_set options{{"unit", "complex"}, {"window", "hamming"}, {"detrend", "none"}};
    for (const auto& [width, height] : {std::pair<std::size_t, std::size_t>{1, 1}, {7, 1}, {1, 6}, {34, 19}}) {
        bytes frame(width * height);
        std::generate(frame.begin(), frame.end(), std::mt19937(width));
        video_inverse inverse(options, width, height);
        std::vector<float> spectrum(inverse.frame_bytes() / sizeof(float));
        video_numbers(options, {width, height}).process({{{{frame.data(), width}}}}, {spectrum.data()});
        bytes found(frame.size());
        inverse.invert(std::as_bytes(std::span(spectrum)), found.data(), std::ptrdiff_t(width));
        EXPECT_EQ(found, frame) << width << "x" << height;
    }
}

TEST(VideoInverse, RefusesWhatItCannotDoAndStillWorks) {
    EXPECT_THROW(video_inverse({}, 8, 8), error);
    const option_set options{{"window", "rectangular"}, {"detrend", "none"}};
    EXPECT_THROW(video_inverse(options, 0, 8), error);

    video_inverse inverse(options, 2, 1);
    const float values[] = {1, 0, std::numeric_limits<float>::quiet_NaN(), 0};
    const auto spectrum = std::as_bytes(std::span(values));
    bytes pixels(2);
    EXPECT_THROW(inverse.invert(spectrum.first(12), pixels.data(), 2), error);
    EXPECT_THROW(inverse.invert(spectrum, nullptr, 2), error);
    EXPECT_THROW(inverse.invert(spectrum, pixels.data(), 1), error);
    EXPECT_THROW(inverse.invert(spectrum, pixels.data(), 6, 3), error);
    EXPECT_THROW(inverse.reconfigure({}), error);
    inverse.invert(spectrum, pixels.data(), 2);
    EXPECT_EQ(pixels, (bytes{255, 255}));
    EXPECT_TRUE(inverse.take_warning());
    EXPECT_FALSE(inverse.take_warning());
}

}  // namespace
}  // namespace kfft
