#pragma once

#include "fft/cpu/line_fft.hpp"
#include "fft/cpu/real_fft.hpp"

namespace kfft::detail::cpu {

template <class Real>
struct fold_twiddles;

/// The transform of n real samples to n / 2 + 1 bins, and back. The way back passes pairs of samples as complex
/// numbers, or at an odd length single ones. One thread at a time.
template <class Real>
class real_line {
public:
    real_line(const instruction_set&, std::size_t n, unsigned threads);

    /// As in real_fft.
    void forward(const Real* samples, const Real* weights, Real edge_gain, simd::bin_form form, Real* bins) {
        forward_->forward(samples, weights, edge_gain, form, bins);
    }
    void forward(const Real* samples, Real* bins) { forward(samples, nullptr, 1, simd::bin_form::complex, bins); }
    void inverse(const Real* bins, Real* samples);

private:
    void inverse_odd(const Real* bins, Real* samples);

    std::size_t n_;
    std::unique_ptr<real_fft<Real>> forward_;
    /// The length of the complex transform.
    std::size_t length_;
    std::unique_ptr<line_fft<Real>> line_;
    const simd::kernel_set<Real>& kernels_;
    std::shared_ptr<const fold_twiddles<Real>> twiddles_;
    aligned_buffer<Real> staging_;
    split_buffer<Real> odd_signal_;
};

}  // namespace kfft::detail::cpu
