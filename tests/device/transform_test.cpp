#include "device/device_fixture.hpp"
#include "support/refusal.hpp"

#include <kfft/engine.hpp>

#include <numeric>
#include <random>
#include <thread>

namespace kfft::detail::gpu {
namespace {

template <class Real>
void expect_exact(complex_transform<Real>& both_parts, real_transform<Real>& real_only, shape size, double bound) {
    SCOPED_TRACE(std::to_string(size.rows) + " rows of " + std::to_string(size.cols));
    std::mt19937 random(size.size());
    std::uniform_real_distribution<Real> noise(-1, 1);
    std::vector<std::complex<Real>> values(size.size());
    std::vector<Real> samples;
    for (auto& value : values) {
        value = {noise(random), noise(random)};
        samples.push_back(value.real());
    }

    const exact_values original(values.begin(), values.end());
    both_parts.run(values.data(), direction::forward);
    EXPECT_LT(relative_error(values, test::dft_2d(original, size.rows)), bound);
    both_parts.run(values.data(), direction::inverse);
    EXPECT_LT(relative_error(values, original), 2 * bound);

    const exact_values original_samples(samples.begin(), samples.end());
    std::vector<std::complex<Real>> bins(size.half_size());
    real_only.forward(samples.data(), bins.data());
    EXPECT_LT(relative_error(bins, half_plane(test::dft_2d(original_samples, size.rows), size)), bound);
    if (size.rows == 1) {
        bins.front().imag(1e6);
        if (size.cols % 2 == 0)
            bins.back().imag(-1e6);
    }
    std::vector<Real> restored(size.size());
    real_only.inverse(bins.data(), restored.data());
    EXPECT_LT(relative_error(restored, original_samples), 2 * bound);
}

/// Where local memory is cramped, these take every kind of step and every way through global memory.
constexpr std::array<shape, 15> varied_shapes{{{1, 1},
                                               {1, 2},
                                               {1, 22},
                                               {1, 280},
                                               {1, 135},
                                               {1, 67},
                                               {1, 134},
                                               {1, 143},
                                               {9, 15},
                                               {17, 16},
                                               {11, 13},
                                               {5, 1},
                                               {126, 3},
                                               {67, 2},
                                               {9, 128}}};

/// The trial sets them against the CPU's: as complex bins, and as summed power.
void expect_windows_to_pass(const provider& backend) {
    std::vector<float> shapes(2 * 12);
    std::iota(shapes.begin(), shapes.end(), 1.0F);
    EXPECT_NE(backend.make_window_transform({{12}, shapes, 0.5F}), nullptr);
    EXPECT_NE(backend.make_window_transform({{15, 12, 1}, shapes, 0.5F, 2}), nullptr);
}

using Transforms = OnDevice;

TEST_P(Transforms, FloatsMatchTheDefinition) {
    for (const shape size : varied_shapes)
        expect_exact(*provider_->make_complex_float(size), *provider_->make_real_float(size), size, 5e-7);
}

TEST_P(Transforms, DoublesMatchTheDefinition) {
    if (!device_->limits().has_f64)
        GTEST_SKIP() << "the device has no doubles";
    for (const shape size : varied_shapes)
        expect_exact(*provider_->make_complex_double(size), *provider_->make_real_double(size), size, 1e-15);
}

TEST_P(Transforms, ManyRowsEqualOneRowAtATime) {
    using value = std::complex<float>;
    const engine<value, backend::dynamic<value>> many(backend::dynamic<value>(GetParam().kind));
    for (const shape size : {shape{5, 60}, shape{3, 67}, shape{2, 1}}) {
        std::vector<value> values(size.size());
        for (std::size_t i = 0; i < values.size(); ++i)
            values[i] = {static_cast<float>(i * i % 11), static_cast<float>(i % 7)};
        const exact_values original(values.begin(), values.end());
        exact_values expected;
        for (auto row = original.begin(); row != original.end(); row += size.cols)
            std::ranges::copy(test::dft_2d(exact_values(row, row + size.cols), 1), std::back_inserter(expected));
        many.transform_1d({values, size.rows, size.cols});
        EXPECT_LT(relative_error(values, expected), 5e-7) << size.cols;
        many.transform_1d({values, size.rows, size.cols}, direction::inverse);
        EXPECT_LT(relative_error(values, original), 1e-6) << size.cols;
    }
}

TEST_P(Transforms, BatchesPassTheirTrial) {
    for (const shape size : {shape{1, 280, 3}, shape{9, 15, 3}, shape{126, 3, 2}, shape{67, 2, 2}}) {
        EXPECT_NE(provider_->make_complex_float(size), nullptr);
        EXPECT_NE(provider_->make_real_float(size), nullptr);
    }
}

TEST_P(Transforms, WindowsOfAudioPassTheirTrial) {
    expect_windows_to_pass(*provider_);
}

INSTANTIATE_TEST_SUITE_P(Small, Transforms, device_settings(), testing::PrintToStringParamName());

using Simulated = OnDevice;

/// A little of every kernel and every step, for a simulator that is very slow.
TEST_P(Simulated, EveryPathPassesItsTrial) {
    const bool cramped = GetParam().tuned.has_value();
    for (const shape size : cramped ? std::vector<shape>{{1, 240}, {1, 61}, {122, 1}, {9, 8}}
                                    : std::vector<shape>{{1, 1}, {3, 11}, {7, 60}, {1, 4608}})
        EXPECT_NE(provider_->make_real_float(size), nullptr);
    if (!cramped && device_->limits().has_f64) {
        EXPECT_NE(provider_->make_complex_double({2, 11}), nullptr);
    }
}

TEST_P(Simulated, WindowsOfAudioPassTheirTrial) {
    expect_windows_to_pass(*provider_);
}

INSTANTIATE_TEST_SUITE_P(Brief, Simulated, device_settings(), testing::PrintToStringParamName());

using LargeTransforms = OnDevice;

TEST_P(LargeTransforms, AWaveLandsInItsBinAlone) {
    for (const shape size : {shape{768, 1366}, shape{480, 854}, shape{300, 451}, shape{2160, 4096}, shape{1, 1 << 20},
                             shape{1, 65537}, shape{16384, 6}}) {
        if (GetParam().tuned && size.size() > 200'000)
            continue;
        const std::size_t v = size.rows / 3;
        const std::size_t u = size.cols / 4;
        std::vector<float> samples(size.size());
        for (std::size_t i = 0; i < samples.size(); ++i) {
            const double turns = static_cast<double>(i / size.cols * v % size.rows) / size.rows +
                                 static_cast<double>(i % size.cols * u % size.cols) / size.cols;
            samples[i] = static_cast<float>(std::cos(2 * std::numbers::pi * turns));
        }
        std::vector<std::complex<float>> bins(size.half_size());
        provider_->make_real_float(size)->forward(samples.data(), bins.data());

        const float peak = static_cast<float>(size.size()) / 2;
        bins[v * (size.cols / 2 + 1) + u] -= peak;
        double rest = 0;
        for (const auto bin : bins)
            rest += std::norm(bin);
        EXPECT_LT(std::sqrt(rest) / peak, 1e-6) << size.rows << " rows of " << size.cols;
    }
}

TEST_P(LargeTransforms, AShapeBeyondTheDeviceIsRefusedAndTheDeviceCarriesOn) {
    for (const shape size : {shape{1 << 20, 1 << 20}, shape{SIZE_MAX / 2, 4}, shape{1, SIZE_MAX / 4}})
        expect_refusal<backend_error>("the device allows", [&] { (void)provider_->make_complex_float(size); });
    EXPECT_EQ(open_device(GetParam().kind, ""), device_);
}

TEST_P(LargeTransforms, PlansRunSideBySideAndOutliveTheirProvider) {
    constexpr shape size{12, 30};
    std::vector<std::thread> threads(4);
    for (std::thread& thread : threads)
        thread = std::thread([own = provider_, size]() mutable {
            const auto both_parts = own->make_complex_float(size);
            const auto real_only = own->make_real_float(size);
            own.reset();
            expect_exact(*both_parts, *real_only, size, 5e-7);
        });
    provider_.reset();
    for (std::thread& thread : threads)
        thread.join();
}

INSTANTIATE_TEST_SUITE_P(Large, LargeTransforms, device_settings(), testing::PrintToStringParamName());

}  // namespace
}  // namespace kfft::detail::gpu
