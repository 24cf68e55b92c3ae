#include "fft/cpu/real_inverse.hpp"

#include "fft/cpu/real_as_complex.hpp"

namespace kfft::detail::cpu {

using std::size_t;

template <class Real>
real_inverse<Real>::real_inverse(const instruction_set& set, size_t n, unsigned threads)
    : n_(n), length_(n % 2 == 0 ? n / 2 : n), line_(make_line_fft<Real>(set, length_, false, threads)),
      kernels_(folding_kernels(set, n, *line_)),
      twiddles_(n % 2 == 0 ? shared_table<fold_twiddles<Real>>(kernels_.lanes, n) : nullptr), staging_(2 * length_ + 2),
      odd_signal_(n % 2 == 0 ? 0 : n) {}

template <class Real>
void real_inverse<Real>::run(const Real* bins, Real* samples) {
    if (n_ % 2 != 0)
        return run_odd(bins, samples);
    kernels_.fold(bins, length_, twiddles_->rows.data(), staging_.data());
    line_->forward(staging_.data(), nullptr, {samples, nullptr});
}

template <class Real>
void real_inverse<Real>::run_odd(const Real* bins, Real* samples) {
    // The inverse of a real signal's spectrum is the forward transform of its conjugate, over n.
    Real* conjugate = staging_.data();
    conjugate[0] = bins[0];
    conjugate[1] = 0;
    for (size_t k = 1; k <= n_ / 2; ++k) {
        conjugate[2 * k] = conjugate[2 * (n_ - k)] = bins[2 * k];
        conjugate[2 * k + 1] = -bins[2 * k + 1];
        conjugate[2 * (n_ - k) + 1] = bins[2 * k + 1];
    }
    line_->forward(conjugate, nullptr, odd_signal_.write());
    const Real* signal = odd_signal_.read().re;
    const Real scale = 1 / static_cast<Real>(n_);
    for (size_t i = 0; i < n_; ++i)
        samples[i] = signal[i] * scale;
}

template class real_inverse<float>;
template class real_inverse<double>;

}  // namespace kfft::detail::cpu
