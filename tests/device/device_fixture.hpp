#pragma once

#include "fft/backends.hpp"
#include "fft/device/device_provider.hpp"
#include "fft/device/drivers.hpp"
#include "support/exact_dft.hpp"
#include "video/cpu/cpu_backend.hpp"
#include "video/device/device_backend.hpp"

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

/// With little local memory and thin stripes, small shapes take the paths that large ones take on a real device.
inline auto device_settings() {
    constexpr tuning cramped_gpu{.group_size = 16, .vector_floats = 1, .local_bytes = 1024, .stripe_bytes = 256};
    constexpr tuning cramped_cpu{.group_size = 1, .vector_floats = 16, .local_bytes = 4096, .stripe_bytes = 256};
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
            if (!row_of(GetParam().kind).is_device) {
                provider_ = open_provider(GetParam().kind, {});
                backend_ = video::open_cpu_backend(GetParam().kind, 1);
                return;
            }
            device_ = open_device(GetParam().kind, "");
        } catch (const backend_error& reason) {
            // A run that brings its own device must not pass by skipping.
            ASSERT_EQ(std::getenv("KFFT_TEST_NEEDS_DEVICE"), nullptr) << reason.what();
            GTEST_SKIP() << reason.what();
        }
        tuned_ = GetParam().tuned.value_or(tuning::suited_to(device_->limits()));
        provider_ = make_device_provider(device_, tuned_);
        backend_ = video::make_device_backend(device_, tuned_);
    }

    std::shared_ptr<device> device_;
    tuning tuned_;
    std::shared_ptr<const provider> provider_;
    std::shared_ptr<const video::backend> backend_;
};

using exact_values = std::vector<test::exact>;

inline exact_values half_plane(const exact_values& bins, shape size) {
    exact_values half;
    for (std::size_t i = 0; i < bins.size(); ++i)
        if (i % size.cols <= size.cols / 2)
            half.push_back(bins[i]);
    return half;
}

template <class Value>
double relative_error(const std::vector<Value>& found, const exact_values& expected) {
    return test::relative_error(test::converted<test::exact>(found), expected);
}

}  // namespace kfft::detail::gpu
