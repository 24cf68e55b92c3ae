// Real transforms by way of a complex one, which works at any length.
#pragma once

#include "fft/cpu/bluestein_fft.hpp"
#include "fft/cpu/real_fft.hpp"

namespace kfft::detail::cpu {

/// What `unfold` and `fold` multiply by at an even length. Immutable.
template <class Real>
struct fold_twiddles {
    fold_twiddles(std::size_t lanes, std::size_t n) : rows(2 * lanes * divide_up(n, 4 * lanes)) {
        const unit_roots roots(n);
        for (std::size_t index = 0; index < lanes * divide_up(n, 4 * lanes); ++index) {
            const std::complex<long double> root = roots[index];
            rows.set_in_rows(index, lanes, {root.imag() / 2, -root.real() / 2});
        }
    }

    aligned_buffer<Real> rows;
};

/// No wider than the line's own, since a few wider instructions would lower the clock for all the narrower ones.
template <class Real>
[[nodiscard]] const simd::kernel_set<Real>& folding_kernels(const instruction_set& set, std::size_t n,
                                                            const line_fft<Real>& line) {
    return widest_kernels<Real>(set, std::min(n / 4, line.lanes()));
}

/// An even length: pairs of samples pass as complex numbers.
template <class Real>
class paired_real_fft final : public real_fft<Real> {
public:
    paired_real_fft(const instruction_set& set, std::size_t n, unsigned threads)
        : n_(n), line_(make_line_fft<Real>(set, n / 2, false, threads)), line_takes_weights_(line_->takes_weights()),
          kernels_(folding_kernels(set, n, *line_)), twiddles_(shared_table<fold_twiddles<Real>>(kernels_.lanes, n)),
          weighted_(line_takes_weights_ ? 0 : n), spectrum_(n / 2 + 1) {
        spectrum_.set(n / 2, 0);
    }

    void forward(const Real* samples, const Real* weights, Real edge_gain, simd::bin_form form, Real* bins) override {
        if (weights != nullptr && !line_takes_weights_) {
            Real* weighted = weighted_.data();
            for (std::size_t i = 0; i < n_; ++i)
                weighted[i] = samples[i] * weights[i];
            samples = weighted;
            weights = nullptr;
        }
        line_->forward(samples, weights, spectrum_.write());
        kernels_.unfold(spectrum_.read(), n_ / 2, twiddles_->rows.data(), edge_gain, form, bins);
    }

private:
    std::size_t n_;
    std::unique_ptr<line_fft<Real>> line_;
    bool line_takes_weights_;
    const simd::kernel_set<Real>& kernels_;
    std::shared_ptr<const fold_twiddles<Real>> twiddles_;
    aligned_buffer<Real> weighted_;
    split_buffer<Real> spectrum_;
};

/// An odd length: each sample passes as a complex number. A convolution is shorter for giving only half the bins.
template <class Real>
class unpaired_real_fft final : public real_fft<Real> {
public:
    unpaired_real_fft(const instruction_set& set, std::size_t n, unsigned threads)
        : n_(n), line_(is_smooth(n) ? make_line_fft<Real>(set, n, false, threads)
                                    : std::make_unique<bluestein_fft<Real>>(set, n, n / 2 + 1, threads)),
          kernels_(folding_kernels(set, n, *line_)), signal_(2 * n), spectrum_(n) {}

    void forward(const Real* samples, const Real* weights, Real edge_gain, simd::bin_form form, Real* bins) override {
        Real* signal = signal_.data();
        for (std::size_t i = 0; i < n_; ++i) {
            signal[2 * i] = weights != nullptr ? samples[i] * weights[i] : samples[i];
            signal[2 * i + 1] = 0;
        }
        const simd::complex_array<Real> spectrum = spectrum_.write();
        line_->forward(signal, nullptr, spectrum);
        spectrum.re[0] *= edge_gain;
        spectrum.im[0] = 0;

        const std::size_t count = n_ / 2 + 1;
        if (form == simd::bin_form::complex)
            return kernels_.interleave(spectrum_.read(), bins, count);
        for (std::size_t k = 0; k < count; ++k)
            bins[k] = spectrum.re[k] * spectrum.re[k] + spectrum.im[k] * spectrum.im[k];
    }

private:
    std::size_t n_;
    std::unique_ptr<line_fft<Real>> line_;
    const simd::kernel_set<Real>& kernels_;
    aligned_buffer<Real> signal_;
    split_buffer<Real> spectrum_;
};

}  // namespace kfft::detail::cpu
