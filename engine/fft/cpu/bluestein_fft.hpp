#pragma once

#include "fft/cpu/cost_model.hpp"
#include "fft/cpu/line_fft.hpp"
#include "fft/roots.hpp"
#include "fft/table_cache.hpp"

#include <algorithm>

namespace kfft::detail::cpu {

/// A line with a large prime factor, as a convolution with a chirp through two transforms of a smooth length.
template <class Real>
class bluestein_fft final : public line_fft<Real> {
public:
    /// Gives only the first `outputs` bins.
    bluestein_fft(const instruction_set& set, std::size_t n, std::size_t outputs, unsigned threads)
        // The chirp is even, so its two ends may share an element: 2n - 2 points are enough.
        : kernels_(widest_kernels<Real>(set)), n_(n), outputs_(outputs),
          padded_(choose_padded_length<Real>(set, n, std::min(n + outputs - 1, 2 * n - 2))),
          tables_(shared_table<chirp_tables>(&set, n, outputs, padded_)),
          smooth_(make_line_fft<Real>(set, padded_, false, threads)), signal_(2 * padded_), spectrum_(padded_) {}

    void forward(const Real* in, const Real* /*weights*/, simd::complex_array<Real> out) override {
        const simd::complex_array<Real> signal{signal_.data(), nullptr};
        kernels_.multiply({in, nullptr}, tables_->chirp.read(), signal, n_);
        std::fill(signal.re + 2 * n_, signal.re + 2 * padded_, Real{0});
        smooth_->forward(signal.re, nullptr, spectrum_.write());
        kernels_.multiply(spectrum_.read_swapped(), tables_->filter.read(), signal, padded_);
        smooth_->forward(signal.re, nullptr, spectrum_.write());
        kernels_.multiply(spectrum_.read_swapped(), tables_->chirp.read(), out, outputs_);
    }

    [[nodiscard]] std::size_t lanes() const override { return kernels_.lanes; }

private:
    struct chirp_tables {
        chirp_tables(const instruction_set* set, std::size_t n, std::size_t outputs, std::size_t padded)
            : chirp(n), filter(padded) {
            // In double even for float, so that the filter adds no error of its own.
            const aligned_buffer<double> taps(2 * padded);
            std::fill_n(taps.data(), 2 * padded, 0.0);
            const unit_roots roots(2 * n);
            const long double scale = 1 / static_cast<long double>(padded);
            for (std::size_t k = 0, square = 0; k < n; square = (square + 2 * k + 1) % (2 * n), ++k) {
                const std::complex<long double> value = roots[square];
                chirp.set(k, value);
                taps.set_interleaved(k, value * scale);
                if (k != 0 && k < outputs)
                    taps.set_interleaved(padded - k, value * scale);
            }
            make_line_fft<double>(*set, padded, true, 1)->forward(taps.data(), nullptr, {taps.data(), nullptr});
            for (std::size_t k = 0; k < padded; ++k)
                filter.set(k, {taps[2 * k], taps[2 * k + 1]});
        }

        /// e^(-πi·k²/n).
        split_buffer<Real> chirp;
        /// The chirp's spectrum, which is the conjugate of the filter's: what a swapped signal is multiplied by.
        split_buffer<Real> filter;
    };

    const simd::kernel_set<Real>& kernels_;
    std::size_t n_;
    std::size_t outputs_;
    std::size_t padded_;
    std::shared_ptr<const chirp_tables> tables_;
    std::unique_ptr<line_fft<Real>> smooth_;
    aligned_buffer<Real> signal_;
    split_buffer<Real> spectrum_;
};

}  // namespace kfft::detail::cpu
