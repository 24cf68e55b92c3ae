// The fused path from samples to power and decibels, and the vector logarithm.
#include "fft/every_backend.hpp"
#include "fft/provider.hpp"
#include "fft/vector_math.hpp"

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

namespace kfft::test {
namespace {

using std::size_t;

using enum detail::spectrum_form;

class Windows : public EveryBackend {};

void run_one(detail::window_transform& transform, const float* samples, detail::spectrum_form form, void* out,
             size_t n) {
    const detail::window_place place{samples};
    transform.run({&place, 1}, form, static_cast<float*>(out), (n / 2 + 1) * (form == complex ? 2 : 1));
}

TEST_P(Windows, GiveWeightedBinsPowerAndDecibelsAtAnyLength) {
    const auto backend = detail::open_provider(GetParam(), {});
    for (const size_t n :
         {2,   3,   4,   31,  32,  48,  62,  64,  80,  96,  100,  120,  128,  143,  160,  192,  200,  225,
          240, 256, 320, 400, 441, 450, 512, 750, 854, 960, 1009, 1023, 1024, 1125, 1280, 2018, 2047, 2205}) {
        SCOPED_TRACE("length " + std::to_string(n));
        const auto samples = converted<float>(noise(n, 1));
        const auto weights = converted<float>(noise(n, 2));
        std::vector<exact> expected(n);
        for (size_t i = 0; i < n; ++i)
            expected[i] = static_cast<long double>(samples[i]) * weights[i];
        expected = dft(expected);
        expected.resize(n / 2 + 1);
        expected.front() *= 0.5L;
        expected.back() *= n % 2 == 0 ? 0.5L : 1;

        const auto transform = backend->make_window_transform({{n}, weights, 0.5F});
        std::vector<std::complex<float>> bins(expected.size());
        std::vector<float> power(expected.size());
        std::vector<float> levels(expected.size());
        run_one(*transform, samples.data(), complex, bins.data(), n);
        run_one(*transform, samples.data(), detail::spectrum_form::power, power.data(), n);
        run_one(*transform, samples.data(), decibels, levels.data(), n);
        EXPECT_LE(relative_error(converted<exact>(bins), expected), error_bound<float>(n));
        for (size_t k = 0; k < bins.size(); ++k) {
            ASSERT_NEAR(power[k] / std::norm(bins[k]), 1, 1e-5) << "bin " << k;
            ASSERT_NEAR(levels[k], 10 * std::log10(power[k]), 1e-4) << "bin " << k;
        }

        run_one(*transform, std::vector<float>(n).data(), decibels, levels.data(), n);
        EXPECT_EQ(levels, std::vector<float>(levels.size(), -200));
    }
}

TEST_P(Windows, GiveTheSameBytesAloneAndInBatches) {
    const auto backend = detail::open_provider(GetParam(), {});
    for (const size_t summed : {1, 3})
        for (const size_t n : {6, 32, 100, 127, 256, 1024}) {
            const size_t count = on_device() ? 3 : 70;
            const size_t bins = n / 2 + 1;
            const auto samples = converted<float>(noise(count * summed * 7 + n, 3));
            const auto weights = converted<float>(noise(2 * n, 4));
            const auto transform = backend->make_window_transform({{n}, weights, 0.5F, summed});
            std::vector<detail::window_place> windows;
            for (size_t i = 0; i < count * summed; ++i)
                windows.push_back({&samples[7 * i], i % 2});

            std::vector<float> alone(count * bins);
            for (size_t i = 0; i < count; ++i)
                transform->run({&windows[i * summed], summed}, decibels, &alone[i * bins], bins);
            std::vector<float> batched(alone.size());
            transform->run(windows, decibels, batched.data(), bins);
            EXPECT_TRUE(batched == alone) << "length " << n << ", " << summed << " summed";
        }
}

TEST_P(Windows, AreConditionedWeightedByTheirOwnShapeAndSummed) {
    constexpr size_t n = 50;
    constexpr size_t size = 37;
    constexpr size_t stride = 32;
    const auto samples = converted<float>(noise(size + 4, 6));
    const auto weights = converted<float>(noise(2 * size, 7));
    const detail::window_conditioning input{n, size, 6, true, 0.5F};
    const detail::window_place windows[]{
        {&samples[0], 1, 0.25}, {&samples[1], 0, -1}, {&samples[2], 0, 0}, {&samples[4], 1, 2}};
    std::vector<float> expected(2 * stride);
    for (size_t index = 0; index < 4; ++index) {
        const auto& [x, shape, mean] = windows[index];
        std::vector<exact> row(n);
        for (size_t i = 0; i < size; ++i)
            row[6 + i] = (x[i] - mean - 0.5 * (x[i == 0 ? 0 : i - 1] - mean)) * weights[shape * size + i];
        row = dft(row);
        for (size_t k = 0; k <= n / 2; ++k)
            expected[index / 2 * stride + k] += float(std::norm(row[k]));
    }
    std::vector<float> found(expected.size());
    detail::open_provider(GetParam(), {})
        ->make_window_transform({input, weights, 1, 2})
        ->run(windows, power, found.data(), stride);
    for (size_t i = 0; i < found.size(); ++i)
        EXPECT_NEAR(found[i], expected[i], 1e-5 * expected[i]) << "value " << i;
}

TEST_P(Windows, SumMoreWindowsThanOneTripToADeviceTakes) {
    constexpr size_t n = 8;
    constexpr size_t summed = 2 * detail::rows_per_trip(n) + 3;
    const std::vector ones(n, 1.0F);
    const std::vector<detail::window_place> windows(2 * summed, {ones.data()});
    std::vector<float> found(2 * (n / 2 + 1));
    detail::open_provider(GetParam(), {})
        ->make_window_transform({{n}, ones, 1, summed})
        ->run(windows, power, found.data(), n / 2 + 1);
    for (size_t i = 0; i < found.size(); ++i)
        EXPECT_NEAR(found[i], i % (n / 2 + 1) == 0 ? summed * n * n : 0, 1e-3) << "value " << i;
}

TEST_P(Windows, WriteEveryBinAndNothingElse) {
    if (on_device())
        GTEST_SKIP() << "a device's bins are copied out whole";
    const auto backend = detail::open_provider(GetParam(), {});
    constexpr size_t margin = 32;
    for (size_t n = 2; n <= 1100; n += n < 330 ? 1 : 7) {
        const auto samples = converted<float>(noise(n, 5));
        const auto transform = backend->make_window_transform({{n}, samples});
        for (const size_t parts : {1, 2}) {
            const size_t size = parts * (n / 2 + 1);
            std::vector<float> room(margin + size + margin, std::numeric_limits<float>::quiet_NaN());
            run_one(*transform, samples.data(), parts == 1 ? power : complex, &room[margin], n);
            for (size_t i = 0; i < room.size(); ++i)
                ASSERT_EQ(std::isnan(room[i]), i < margin || i >= margin + size) << "length " << n << ", value " << i;
            // A minus sign here would turn a phase of π into -π.
            for (const size_t bin : {size_t{0}, n % 2 == 0 ? n / 2 : 0})
                ASSERT_TRUE(parts == 1 || std::bit_cast<std::uint32_t>(room[margin + 2 * bin + 1]) == 0)
                    << "length " << n;
        }
    }
}

INSTANTIATE_TEST_SUITE_P(On, Windows, all_backends, backend_label);

TEST(Phases, AreWithinOneStepOfAFloatAtAnySizeAndPlace) {
    std::vector<float> bins{0, 0, -0.0F, -0.0F, -1, -0.0F, -1, 0, 0, -1, 1, 1, -1, 1e-30F, 1e-30F, 1e30F};
    for (int step = 0; step < 200003; ++step)
        for (const double part : {std::cos(step), std::sin(step)})
            bins.push_back(static_cast<float>(part * std::pow(10.0, step % 61 - 30)));
    std::vector<float> phases(bins.size() / 2);
    detail::take_phases(bins, phases.data());
    double worst = 0;
    for (size_t i = 0; i < phases.size(); ++i) {
        const double angle = std::atan2(bins[2 * i + 1] + 0.0, bins[2 * i] + 0.0);
        worst = std::max(worst, std::abs(phases[i] - angle));
        ASSERT_NEAR(phases[i], angle, 2e-7 * std::abs(angle)) << bins[2 * i] << " " << bins[2 * i + 1];
        float alone = 0;
        detail::take_phases({&bins[2 * i], 2}, &alone);
        ASSERT_EQ(alone, phases[i]);
    }
    // That is one step of a float near π, which glibc's atan2f also reaches.
    EXPECT_LE(worst, 2.4e-7);
    EXPECT_FALSE(std::signbit(phases[1]));
}

TEST(Decibels, AreRightToATenThousandthOverTheWholeRange) {
    std::vector<float> power{0, 1e-45F, 1e-30F};
    for (int step = -20000; step < 38000; ++step)
        power.push_back(std::pow(10.0F, static_cast<float>(step) / 1000));
    std::vector<float> levels(power.size());
    detail::power_to_decibels(power, levels.data());
    for (size_t i = 0; i < power.size(); ++i)
        ASSERT_NEAR(levels[i], 10 * std::log10(std::max<double>(power[i], 1e-20)), 1e-4) << "power " << power[i];
}

}  // namespace
}  // namespace kfft::test
