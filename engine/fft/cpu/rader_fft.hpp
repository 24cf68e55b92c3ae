#pragma once

#include "fft/cpu/cost_model.hpp"
#include "fft/cpu/line_fft.hpp"
#include "fft/cpu/real_fft.hpp"
#include "fft/roots.hpp"
#include "fft/table_cache.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <vector>

namespace kfft::detail::cpu {

/// The least number whose powers run through every remainder of an odd prime but 0.
[[nodiscard]] inline std::uint64_t primitive_root(std::uint64_t prime) {
    for (std::uint64_t root = 2;; ++root) {
        std::uint64_t order = 1;
        for (std::uint64_t power = root; power != 1; power = power * root % prime)
            ++order;
        if (order == prime - 1)
            return root;
    }
}

/// Real samples of a prime length, by Rader's algorithm. Ordered by the powers of a primitive root, the sums of
/// samples j and n - j correlate with cosines, and their differences with sines. Both pass through one complex
/// transform of about n points, half of what Bluestein's needs.
template <class Real>
class rader_fft final : public real_fft<Real> {
public:
    rader_fft(const instruction_set& set, std::size_t n, unsigned threads)
        : n_(n), padded_(choose_padded_length<Real>(set, n, n - 2)), kernels_(widest_kernels<Real>(set, padded_)),
          tables_(shared_table<tables>(&set, n, padded_)), smooth_(make_line_fft<Real>(set, padded_, false, threads)),
          signal_(2 * padded_), spectrum_(padded_ + 1) {}

    void forward(const Real* samples, const Real* weights, Real edge_gain, simd::bin_form form, Real* bins) override {
        Real* re = spectrum_.write().re;
        Real* im = spectrum_.write().im;
        Real* signal = signal_.data();
        const Real first = weights != nullptr ? samples[0] * weights[0] : samples[0];
        // The sums and differences wait in the spectrum's room, of which the real parts are the start.
        if (weights != nullptr)
            fold([=](std::size_t j) { return samples[j] * weights[j]; }, re);
        else
            fold([=](std::size_t j) { return samples[j]; }, re);
        permute([=](std::size_t m, std::size_t index, const Real* signs) {
            multiply_pair(re + 2 * index, signs, signal + 2 * m);
        });
        std::fill(signal + n_ - 1, signal + 2 * padded_, Real{0});

        smooth_->forward(signal, nullptr, {re, im});
        re[padded_] = re[0];
        im[padded_] = im[0];
        const Real dc = (first + re[0]) * edge_gain;
        kernels_.multiply_mirrored(spectrum_.read(), tables_->own.read(), tables_->mirrored.read(), signal, padded_);
        signal[0] += first;  // Which adds it to every bin.
        smooth_->forward(signal, nullptr, {signal, nullptr});

        if (form == simd::bin_form::complex) {
            bins[0] = dc;
            bins[1] = 0;
            permute([=](std::size_t m, std::size_t index, const Real* signs) {
                multiply_pair(signal + 2 * m, signs, bins + 2 * index);
            });
        } else {
            bins[0] = dc * dc;
            permute([=](std::size_t m, std::size_t index, const Real* /*signs*/) {
                bins[index] = signal[2 * m] * signal[2 * m] + signal[2 * m + 1] * signal[2 * m + 1];
            });
        }
    }

private:
    /// A power of the root is `index` or, where the second sign is -1, n - index. The first sign is 1.
    struct place {
        std::uint32_t index;
        Real signs[2];
    };

    struct tables {
        tables(const instruction_set* set, std::size_t n, std::size_t padded) : own(padded), mirrored(padded) {
            // In double even for float, so that the filter adds no error of its own.
            const aligned_buffer<double> taps(2 * padded);
            std::fill_n(taps.data(), 2 * padded, 0.0);
            const unit_roots roots(n);
            const std::uint64_t root = primitive_root(n);
            places.reserve(n / 2);
            for (std::uint64_t m = 0, power = 1; m < n - 2; ++m, power = power * root % n) {
                if (m < n / 2)
                    places.push_back({static_cast<std::uint32_t>(std::min<std::uint64_t>(power, n - power)),
                                      {1, 2 * power < n ? Real{1} : Real{-1}}});
                taps.set_interleaved(m, roots[power]);
            }
            make_line_fft<double>(*set, padded, true, 1)->forward(taps.data(), nullptr, {taps.data(), nullptr});

            const auto tap = [&](std::size_t k) { return std::complex<long double>(taps[2 * k], taps[2 * k + 1]); };
            const long double scale = 0.25L / static_cast<long double>(padded);
            for (std::size_t k = 0; k < padded; ++k) {
                // Twice the spectra of the cosines and of the sines at -k, as a correlation needs them.
                const auto image = tap(k == 0 ? 0 : padded - k);
                const auto cosines = image + std::conj(tap(k));
                const auto i_sines = image - std::conj(tap(k));
                const std::complex sines(i_sines.imag(), -i_sines.real());
                own.set(k, (cosines + sines) * scale);
                mirrored.set(k, (cosines - sines) * scale);
            }
        }

        std::vector<place> places;
        split_buffer<Real> own;
        split_buffer<Real> mirrored;
    };

    template <class Sample>
    void fold(Sample sample, Real* __restrict pairs) const {
        const std::size_t n = n_;
        for (std::size_t j = 1; j <= n / 2; ++j) {
            pairs[2 * j] = sample(j) + sample(n - j);
            pairs[2 * j + 1] = sample(j) - sample(n - j);
        }
    }

    template <class Move>
    void permute(Move move) const {
        const place* places = tables_->places.data();
        const std::size_t count = n_ / 2;
#pragma GCC unroll 4
        for (std::size_t m = 0; m < count; ++m)
            move(m, places[m].index, places[m].signs);
    }

    static void multiply_pair(const Real* from, const Real* signs, Real* to) {
        using pair [[gnu::vector_size(2 * sizeof(Real))]] = Real;
        pair value;
        pair factors;
        std::memcpy(&value, from, sizeof value);
        std::memcpy(&factors, signs, sizeof factors);
        value *= factors;
        std::memcpy(to, &value, sizeof value);
    }

    std::size_t n_;
    std::size_t padded_;
    const simd::kernel_set<Real>& kernels_;
    std::shared_ptr<const tables> tables_;
    std::unique_ptr<line_fft<Real>> smooth_;
    aligned_buffer<Real> signal_;
    split_buffer<Real> spectrum_;
};

}  // namespace kfft::detail::cpu
