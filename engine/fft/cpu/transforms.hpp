// The CPU's side of the type-erased plans.
#pragma once

#include "fft/cpu/array_fft.hpp"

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

}  // namespace kfft::detail::cpu
