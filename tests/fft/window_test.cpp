// The fused path from samples to power and decibels, and the vector logarithm.
#include "fft/every_backend.hpp"
#include "fft/provider.hpp"
#include "fft/vector_math.hpp"

namespace kfft::test {
namespace {

using std::size_t;

class Windows : public EveryBackend {};

TEST_P(Windows, GiveWeightedBinsPowerAndDecibelsAtAnyLength) {
    const auto backend = detail::open_provider(GetParam(), {});
    for (const size_t n : {2, 3, 4, 31, 62, 64, 225, 256, 400, 441, 450, 750, 1009, 1024, 1125, 2018, 2205}) {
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
