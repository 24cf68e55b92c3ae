#include "fft/cpu/real_line.hpp"

#include "fft/roots.hpp"
#include "fft/table_cache.hpp"

namespace kfft::detail::cpu {

using simd::bin_form;
using std::size_t;

template <class Real>
struct real_line<Real>::twiddle_table {
    twiddle_table(size_t lanes, size_t n) : rows(2 * lanes * divide_up(n, 4 * lanes)) {
        const unit_roots roots(n);
        for (size_t index = 0; index < lanes * divide_up(n, 4 * lanes); ++index) {
            const std::complex<long double> root = roots[index];
            rows.set_in_rows(index, lanes, {root.imag() / 2, -root.real() / 2});
        }
    }

    aligned_buffer<Real> rows;
};

template <class Real>
real_line<Real>::real_line(const instruction_set& set, size_t n, unsigned threads)
    : n_(n), length_(n % 2 == 0 ? n / 2 : n), line_(make_line_fft<Real>(set, length_, false, threads)),
      line_takes_weights_(line_->takes_weights()),
      // A few wider instructions would lower the clock for all the narrower ones.
      kernels_(widest_kernels<Real>(set, std::min(n / 4, line_->lanes()))), floats_(set.floats),
      twiddles_(n % 2 == 0 ? shared_table<twiddle_table>(kernels_.lanes, n) : nullptr), staging_(2 * length_ + 2),
      spectrum_(length_ + 1) {
    spectrum_.set(length_, 0);
    if (const auto split = choose_real_split<Real>(set, n))
        direct_.emplace(*split->kernels, split->first, n / split->first);
}

template <class Real>
void real_line<Real>::forward(const Real* samples, const Real* weights, Real edge_gain, bin_form form, Real* bins) {
    if (direct_)
        return direct_->forward(samples, weights, edge_gain, form, bins);
    if (n_ % 2 != 0)
        return forward_odd(samples, weights, edge_gain, form, bins);
    if (weights != nullptr && !line_takes_weights_) {
        Real* weighted = staging_.data();
        for (size_t i = 0; i < n_; ++i)
            weighted[i] = samples[i] * weights[i];
        samples = weighted;
        weights = nullptr;
    }
    line_->forward(samples, weights, spectrum_.write());
    kernels_.unfold(spectrum_.read(), length_, twiddles_->rows.data(), edge_gain, form, bins);
}

template <class Real>
void real_line<Real>::inverse(const Real* bins, Real* samples) {
    if (n_ % 2 != 0)
        return inverse_odd(bins, samples);
    kernels_.fold(bins, length_, twiddles_->rows.data(), staging_.data());
    line_->forward(staging_.data(), nullptr, {samples, nullptr});
}

template <class Real>
void real_line<Real>::forward_odd(const Real* samples, const Real* weights, Real edge_gain, bin_form form, Real* bins) {
    Real* signal = staging_.data();
    for (size_t i = 0; i < n_; ++i) {
        signal[2 * i] = weights != nullptr ? samples[i] * weights[i] : samples[i];
        signal[2 * i + 1] = 0;
    }
    const simd::complex_array<Real> spectrum = spectrum_.write();
    line_->forward(signal, nullptr, spectrum);
    spectrum.re[0] *= edge_gain;
    spectrum.im[0] = 0;

    const size_t count = n_ / 2 + 1;
    if (form == bin_form::complex)
        return kernels_.interleave(spectrum_.read(), bins, count);
    for (size_t k = 0; k < count; ++k)
        bins[k] = spectrum.re[k] * spectrum.re[k] + spectrum.im[k] * spectrum.im[k];
    if constexpr (std::is_same_v<Real, float>)
        if (form == bin_form::decibels)
            floats_.decibels(bins, count, bins);
}

template <class Real>
void real_line<Real>::inverse_odd(const Real* bins, Real* samples) {
    // The inverse of a real signal's spectrum is the forward transform of its conjugate, over n.
    Real* conjugate = staging_.data();
    conjugate[0] = bins[0];
    conjugate[1] = 0;
    for (size_t k = 1; k <= n_ / 2; ++k) {
        conjugate[2 * k] = conjugate[2 * (n_ - k)] = bins[2 * k];
        conjugate[2 * k + 1] = -bins[2 * k + 1];
        conjugate[2 * (n_ - k) + 1] = bins[2 * k + 1];
    }
    line_->forward(conjugate, nullptr, spectrum_.write());
    const Real* signal = spectrum_.read().re;
    const Real scale = 1 / static_cast<Real>(n_);
    for (size_t i = 0; i < n_; ++i)
        samples[i] = signal[i] * scale;
}

template class real_line<float>;
template class real_line<double>;

}  // namespace kfft::detail::cpu
