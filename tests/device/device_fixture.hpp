#pragma once

#include "fft/device/device_provider.hpp"
#include "fft/device/drivers.hpp"

#include <kfft/error.hpp>

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <optional>

namespace kfft::detail::gpu {

struct device_setting {
    const char* name;
    backend_kind kind;
    /// None is what suits the device.
    std::optional<tuning> tuned;
};

inline void PrintTo(const device_setting& setting, std::ostream* out) {
    *out << setting.name;
}

/// With little local memory and thin bands, small shapes take the paths that large ones take on a real device.
inline auto device_settings() {
    constexpr tuning cramped_gpu{.group_size = 16, .vector_floats = 1, .local_bytes = 1024, .band_bytes = 256};
    constexpr tuning cramped_cpu{.group_size = 1, .vector_floats = 16, .local_bytes = 4096, .band_bytes = 256};
    return testing::Values(device_setting{"opencl", backend_kind::opencl, std::nullopt},
                           device_setting{"opencl_cramped_gpu", backend_kind::opencl, cramped_gpu},
                           device_setting{"opencl_cramped_cpu", backend_kind::opencl, cramped_cpu},
                           device_setting{"cuda", backend_kind::cuda, std::nullopt},
                           device_setting{"cuda_cramped", backend_kind::cuda, cramped_gpu});
}

class OnDevice : public testing::TestWithParam<device_setting> {
protected:
    void SetUp() override {
        try {
            device_ = open_device(GetParam().kind, "");
        } catch (const backend_error& reason) {
            // A run that brings its own device must not pass by skipping.
            ASSERT_EQ(std::getenv("KFFT_TEST_NEEDS_DEVICE"), nullptr) << reason.what();
            GTEST_SKIP() << reason.what();
        }
        provider_ = make_device_provider(device_, GetParam().tuned.value_or(tuning::suited_to(device_->limits())));
    }

    std::shared_ptr<device> device_;
    std::shared_ptr<const provider> provider_;
};

using exact_values = std::vector<std::complex<long double>>;

/// The 2D transform from its definition, an axis at a time.
inline exact_values plain_dft(exact_values values, shape size) {
    for (const auto& [n, step] : {std::pair(size.cols, std::size_t{1}), std::pair(size.rows, size.cols)}) {
        exact_values roots(n);
        for (std::size_t j = 0; j < n; ++j)
            roots[j] = std::polar(1.0L, -2 * std::numbers::pi_v<long double> * j / n);
        exact_values sums(values.size());
        for (std::size_t i = 0; i < values.size(); ++i) {
            const std::size_t k = i / step % n;
            for (std::size_t j = 0; j < n; ++j)
                sums[i] += values[i - k * step + j * step] * roots[j * k % n];
        }
        values = sums;
    }
    return values;
}

inline exact_values half_plane(const exact_values& bins, shape size) {
    exact_values half;
    for (std::size_t i = 0; i < bins.size(); ++i)
        if (i % size.cols <= size.cols / 2)
            half.push_back(bins[i]);
    return half;
}

template <class Value>
long double relative_error(const std::vector<Value>& found, const exact_values& expected) {
    long double miss = 0;
    long double energy = 0;
    for (std::size_t i = 0; i < expected.size(); ++i) {
        miss += std::norm(std::complex<long double>(found.at(i)) - expected[i]);
        energy += std::norm(expected[i]);
    }
    return miss == 0 ? 0 : std::sqrt(miss / energy);
}

}  // namespace kfft::detail::gpu
