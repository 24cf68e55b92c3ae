#include "options/resolve.hpp"

#include <gtest/gtest.h>

namespace kfft::detail {
namespace {

TEST(Resolve, ChangesNothingTheSecondTime) {
    for (const auto scale : {freq_scale::linear, freq_scale::log, freq_scale::mel, freq_scale::note}) {
        const analysis_settings once = resolve({.freq_scale = scale}, audio_format{});
        EXPECT_TRUE(resolve(once, audio_format{}) == once);
    }
    EXPECT_EQ(resolve({.freq_scale = freq_scale::note}, audio_format{}).bands, 88U);
}

}  // namespace
}  // namespace kfft::detail
