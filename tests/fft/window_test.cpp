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

class Windows : public EveryBackend {};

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

        const auto transform = backend->make_window_transform({weights, 0.5F});
        std::vector<std::complex<float>> bins(expected.size());
        std::vector<float> power(expected.size());
        std::vector<float> levels(expected.size());
        transform->to_complex(samples.data(), reinterpret_cast<float*>(bins.data()));
        transform->to_power(samples.data(), power.data());
        transform->to_decibels(samples.data(), levels.data());
        EXPECT_LE(relative_error(converted<exact>(bins), expected), error_bound<float>(n));
        for (size_t k = 0; k < bins.size(); ++k) {
            ASSERT_NEAR(power[k] / std::norm(bins[k]), 1, 1e-5) << "bin " << k;
            ASSERT_NEAR(levels[k], 10 * std::log10(power[k]), 1e-4) << "bin " << k;
        }

        transform->to_decibels(std::vector<float>(n).data(), levels.data());
        EXPECT_EQ(levels, std::vector<float>(levels.size(), -200));
    }
}

TEST_P(Windows, GiveTheSameBytesAloneAndInBatches) {
    const auto backend = detail::open_provider(GetParam(), {});
    constexpr size_t channels = 2;
    for (const size_t n : {6, 32, 100, 127, 256, 1024}) {
        const size_t count = on_device() ? 3 : 70;
        const size_t hop = n / 3 + 1;
        const size_t bins = n / 2 + 1;
        const auto samples = converted<float>(noise(channels * (count * hop + n), 3));
        const auto weights = converted<float>(noise(n, 4));
        const auto transform = backend->make_window_transform({weights, 0.5F});
        const detail::window_batch windows{samples.data(), count, hop, samples.size() / channels};

        std::vector<float> alone(count * channels * bins);
        for (size_t i = 0; i < count * channels; ++i)
            transform->to_decibels(windows.at(i / channels, i % channels), &alone[i * bins]);
        std::vector<float> batched(alone.size());
        transform->many_to_decibels(windows, channels, batched.data());
        EXPECT_TRUE(batched == alone) << "length " << n;
    }
}

TEST_P(Windows, WriteEveryBinAndNothingElse) {
    if (on_device())
        GTEST_SKIP() << "a device's bins are copied out whole";
    const auto backend = detail::open_provider(GetParam(), {});
    constexpr size_t margin = 32;
    for (size_t n = 2; n <= 1100; n += n < 330 ? 1 : 7) {
        const auto samples = converted<float>(noise(n, 5));
        const auto transform = backend->make_window_transform({samples, 1});
        for (const size_t parts : {1, 2}) {
            const size_t size = parts * (n / 2 + 1);
            std::vector<float> room(margin + size + margin, std::numeric_limits<float>::quiet_NaN());
            if (parts == 1)
                transform->to_power(samples.data(), &room[margin]);
            else
                transform->to_complex(samples.data(), &room[margin]);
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
