// What kfft.fft does not reach of the plans: FFTW's scaling, counts that are left at 0, and misuse.
#include "handles.hpp"

#include <complex>
#include <numbers>
#include <random>
#include <vector>

namespace {

using numbers = std::vector<std::complex<double>>;

TEST(Plan, EachChannelOfEachPlaneFollowsTheDefinition) {
    constexpr std::size_t batch = 2;
    constexpr std::size_t rows = 3;
    constexpr std::size_t length = 10;
    constexpr std::size_t channels = 5;
    constexpr std::size_t points = rows * length;
    std::minstd_rand random(1);
    numbers in(batch * points * channels);
    for (auto& each : in)
        each = {double(random() % 100), double(random() % 100)};
    for (const auto& [transform, sign] : {std::pair{KFFT_FORWARD, -1.0}, {KFFT_INVERSE, 1.0}}) {
        const auto plan = make<kfft_plan>(
            kfft_plan_new, kfft_plan_format{transform, KFFT_F64, length, rows, batch, channels, KFFT_NORM_NONE, 2});
        numbers out = in;
        ASSERT_EQ(kfft_plan_run(plan.get(), out.data(), out.data()), KFFT_OK);
        for (std::size_t i = 0; i < in.size(); ++i) {
            const std::size_t bin = i / channels % points;
            std::complex<double> sum;
            for (std::size_t point = 0; point < points; ++point) {
                const std::size_t steps = point / length * (bin / length) * length + point * bin % length * rows;
                sum += in[i + point * channels - bin * channels] *
                       std::polar(1.0, sign * 2 * std::numbers::pi * double(steps) / points);
            }
            ASSERT_LT(std::abs(out[i] - sum), 1e-10) << i;
        }
    }
}

TEST(Plan, ARealRoundTripKeepsItsInputsAndHasItsNormsGain) {
    for (const auto& [norm, gain] : {std::pair{KFFT_NORM_BACKWARD, 1}, {KFFT_NORM_ORTHO, 1}, {KFFT_NORM_NONE, 6}}) {
        const auto plan_for = [chosen = norm](int transform) {
            return make<kfft_plan>(kfft_plan_new, kfft_plan_format{transform, KFFT_F32, 6, 0, 0, 0, chosen, 0});
        };
        const std::vector<float> samples{3, 1, 4, 1, 5, 9};
        std::vector<float> bins(8);
        std::vector<float> back(6);
        ASSERT_EQ(kfft_plan_run(plan_for(KFFT_REAL_FORWARD).get(), samples.data(), bins.data()), KFFT_OK);
        const std::vector<float> before = bins;
        ASSERT_EQ(kfft_plan_run(plan_for(KFFT_REAL_INVERSE).get(), bins.data(), back.data()), KFFT_OK);
        EXPECT_EQ(bins, before);
        for (std::size_t i = 0; i < 6; ++i)
            EXPECT_NEAR(back[i], samples[i] * float(gain), 1e-4) << norm;
    }
}

TEST(Plan, MisuseIsAnErrorThatNamesItsCause) {
    const std::pair<kfft_plan_format, const char*> wrong[] = {
        {{4, KFFT_F32, 8, 0, 0, 0, 0, 0}, "transform number 4"},
        {{KFFT_FORWARD, KFFT_S16, 8, 0, 0, 0, 0, 0}, "KFFT_F32 or KFFT_F64"},
        {{KFFT_FORWARD, KFFT_F32, 0, 0, 0, 0, 0, 0}, "0"},
        {{KFFT_FORWARD, KFFT_F32, SIZE_MAX, 2, 0, 0, 0, 0}, "elements"},
        {{KFFT_FORWARD, KFFT_F32, 8, 0, SIZE_MAX / 2, 4, 0, 0}, "memory"},
        {{KFFT_FORWARD, KFFT_F32, 8, 0, 0, 0, -1, 0}, "norm number -1"}};
    for (const auto& [format, words] : wrong) {
        kfft_plan* plan = nullptr;
        EXPECT_EQ(kfft_plan_new(format, &plan), KFFT_ERROR_SETTINGS) << words;
        EXPECT_TRUE(says(words) && plan == nullptr) << kfft_error_message();
    }
    const auto plan = make<kfft_plan>(kfft_plan_new, kfft_plan_format{KFFT_REAL_FORWARD, KFFT_F32, 8, 0, 0, 0, 0, 0});
    float values[18] = {};
    EXPECT_EQ(kfft_plan_run(plan.get(), values, nullptr), KFFT_ERROR_SETTINGS);
    EXPECT_EQ(kfft_plan_run(plan.get(), values, values), KFFT_ERROR_SETTINGS);
    EXPECT_TRUE(says("in place"));
    EXPECT_EQ(kfft_plan_run(plan.get(), values, values + 7), KFFT_ERROR_SETTINGS);
    EXPECT_EQ(kfft_plan_run(plan.get(), values + 9, values), KFFT_ERROR_SETTINGS);
    EXPECT_EQ(kfft_plan_run(plan.get(), values, values + 8), KFFT_OK);
    EXPECT_EQ(kfft_plan_run(plan.get(), values + 10, values), KFFT_OK);
}

}  // namespace
