#pragma once

#include "fft/cpu/instruction_set.hpp"

#include <memory>

namespace kfft::detail::cpu {

/// The forward transform of n real samples to n / 2 + 1 bins. It owns its scratch and shares its tables. One thread
/// at a time.
template <class Real>
class real_fft {
public:
    virtual ~real_fft() = default;

    /// `weights` may be null. `edge_gain` scales DC and Nyquist. Power is for float only.
    virtual void forward(const Real* samples, const Real* weights, Real edge_gain, simd::bin_form, Real* bins) = 0;
    void to_bins(const Real* samples, Real* bins) { forward(samples, nullptr, 1, simd::bin_form::complex, bins); }
};

template <class Real>
[[nodiscard]] std::unique_ptr<real_fft<Real>> make_real_fft(const instruction_set&, std::size_t n, unsigned threads);

}  // namespace kfft::detail::cpu
