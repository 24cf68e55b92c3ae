#pragma once

#include "fft/cpu/direct_real_fft.hpp"
#include "fft/cpu/line_fft.hpp"

#include <optional>

namespace kfft::detail::cpu {

/// The transform of n real samples to n / 2 + 1 bins. It goes forward through a real codelet where one suits the
/// length. Otherwise pairs of samples pass as complex numbers, or at an odd length single ones. One thread at a time.
template <class Real>
class real_line {
public:
    real_line(const instruction_set&, std::size_t n, unsigned threads);

    /// `weights` may be null. `edge_gain` scales DC and Nyquist. Forms other than complex are for float.
    void forward(const Real* samples, const Real* weights, Real edge_gain, simd::bin_form, Real* bins);
    void forward(const Real* samples, Real* bins) { forward(samples, nullptr, 1, simd::bin_form::complex, bins); }
    void inverse(const Real* bins, Real* samples);

private:
    struct twiddle_table;

    void forward_odd(const Real* samples, const Real* weights, Real edge_gain, simd::bin_form, Real* bins);
    void inverse_odd(const Real* bins, Real* samples);

    std::size_t n_;
    /// The length of the complex transform.
    std::size_t length_;
    std::unique_ptr<line_fft<Real>> line_;
    bool line_takes_weights_;
    const simd::kernel_set<Real>& kernels_;
    const simd::float_kernels& floats_;
    std::shared_ptr<const twiddle_table> twiddles_;
    aligned_buffer<Real> staging_;
    split_buffer<Real> spectrum_;
    std::optional<direct_real_fft<Real>> direct_;
};

}  // namespace kfft::detail::cpu
