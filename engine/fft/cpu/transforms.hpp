// The CPU's side of the type-erased plans.
#pragma once

#include "fft/cpu/array_fft.hpp"
#include "fft/cpu/real_fft.hpp"
#include "fft/window_transform.hpp"

#include <algorithm>

namespace kfft::detail::cpu {

template <class Real>
class complex_arrays final : public complex_transform<Real> {
public:
    complex_arrays(const instruction_set& set, shape size, unsigned threads)
        : both_ways_(set, array_kind::complex, {size}, threads) {}

    void run(std::complex<Real>* data, direction way) override {
        both_ways_.run(reinterpret_cast<Real*>(data), reinterpret_cast<Real*>(data), way);
    }

private:
    array_fft<Real> both_ways_;
};

template <class Real>
class real_arrays final : public real_transform<Real> {
public:
    real_arrays(const instruction_set& set, shape size, unsigned threads)
        : forward_(set, array_kind::from_real, {size}, threads), inverse_(set, array_kind::to_real, {size}, threads) {}

    void forward(const Real* samples, std::complex<Real>* bins) override {
        forward_.run(samples, reinterpret_cast<Real*>(bins), direction::forward);
    }
    void inverse(const std::complex<Real>* bins, Real* samples) override {
        inverse_.run(reinterpret_cast<const Real*>(bins), samples, direction::inverse);
    }

private:
    array_fft<Real> forward_;
    array_fft<Real> inverse_;
};

/// The window is fused into the first pass, and power into the last.
class fused_window_transform final : public window_transform {
public:
    fused_window_transform(const instruction_set& set, const window_setup& setup, unsigned threads)
        : line_(make_real_fft<float>(set, setup.weights.size(), threads)), floats_(set.floats),
          weights_(setup.weights.size()), edge_gain_(setup.edge_gain), bin_count_(setup.weights.size() / 2 + 1) {
        std::copy(setup.weights.begin(), setup.weights.end(), weights_.data());
    }

    void to_complex(const float* samples, float* bins) override {
        line_->forward(samples, weights_.data(), edge_gain_, simd::bin_form::complex, bins);
    }
    void to_power(const float* samples, float* bins) override {
        line_->forward(samples, weights_.data(), edge_gain_, simd::bin_form::power, bins);
    }
    void to_decibels(const float* samples, float* bins) override {
        to_power(samples, bins);
        floats_.decibels(bins, bin_count_, bins);
    }

    /// The logarithm runs over several windows at once, so it wastes no lanes and waits for no transform to end.
    void many_to_decibels(const window_batch& windows, std::size_t channels, float* bins) override {
        constexpr std::size_t cached_bins = 2048;
        const std::size_t at_once = divide_up(cached_bins, channels * bin_count_);
        for (std::size_t index = 0; index < windows.count;) {
            float* const first = bins;
            for (const std::size_t end = std::min(index + at_once, windows.count); index < end; ++index)
                for (std::size_t channel = 0; channel < channels; ++channel, bins += bin_count_)
                    to_power(windows.at(index, channel), bins);
            floats_.decibels(first, static_cast<std::size_t>(bins - first), first);
        }
    }

private:
    std::unique_ptr<real_fft<float>> line_;
    const simd::float_kernels& floats_;
    aligned_buffer<float> weights_;
    float edge_gain_;
    std::size_t bin_count_;
};

}  // namespace kfft::detail::cpu
