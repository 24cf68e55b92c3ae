#pragma once

#include "fft/cpu/line_fft.hpp"

namespace kfft::detail::cpu {

template <class Real>
struct fold_twiddles;

/// Turns n / 2 + 1 bins into n real samples, divided by n. It passes pairs of samples as complex numbers, or at an odd
/// length single ones. One thread at a time.
template <class Real>
class real_inverse {
public:
    real_inverse(const instruction_set&, std::size_t n, unsigned threads);

    void run(const Real* bins, Real* samples);

private:
    void run_odd(const Real* bins, Real* samples);

    std::size_t n_;
    /// The length of the complex transform.
    std::size_t length_;
    std::unique_ptr<line_fft<Real>> line_;
    const simd::kernel_set<Real>& kernels_;
    std::shared_ptr<const fold_twiddles<Real>> twiddles_;
    aligned_buffer<Real> staging_;
    split_buffer<Real> odd_signal_;
};

}  // namespace kfft::detail::cpu
