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
          signal_(2 * padded_), spectrum_(padded_ + 1) {
        if constexpr (std::is_same_v<Real, float>)
            if (const auto* kernel = find_short_kernel(set, &simd::line_kernels::short_complex, padded_))
                unrolled_ = kernel->run;
    }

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
        tables_->to_powers.apply(re, signal);
        std::fill(signal + n_ - 1, signal + 2 * padded_, Real{0});

        smooth_->forward(signal, nullptr, {re, im});
        re[padded_] = re[0];
        im[padded_] = im[0];
        const Real dc = (first + re[0]) * edge_gain;
        kernels_.multiply_mirrored(spectrum_.read(), tables_->own.read(), tables_->mirrored.read(), signal, padded_);
        signal[0] += first;  // Which adds it to every bin.
        if (unrolled_ != nullptr)
            unrolled_(signal, signal);
        else
            smooth_->forward(signal, nullptr, {signal, nullptr});

        if (form == simd::bin_form::complex) {
            bins[0] = dc;
            bins[1] = 0;
            tables_->to_bins.apply(signal, bins + 2);
        } else {
            bins[0] = dc * dc;
            for (std::size_t m = 0; m < n_ / 2; ++m)
                re[m] = signal[2 * m] * signal[2 * m] + signal[2 * m + 1] * signal[2 * m + 1];
            const std::uint32_t* sources = tables_->to_bins.sources.data();
#pragma GCC unroll 4
            for (std::size_t k = 0, count = n_ / 2; k < count; ++k)
                bins[k + 1] = re[sources[k]];
        }
    }

private:
    /// Complex number i becomes number sources[i], or its conjugate.
    struct reordering {
        explicit reordering(std::size_t count) : sources(count), signs(2 * count, 1) {}

        void set(std::size_t index, std::uint64_t source, bool conjugates) {
            sources[index] = static_cast<std::uint32_t>(source);
            signs[2 * index + 1] = conjugates ? -1 : 1;
        }

        void apply(const Real* __restrict from, Real* __restrict to) const {
            const std::uint32_t* places = sources.data();
            const Real* factors = signs.data();
            const std::size_t count = sources.size();
            std::size_t i = 0;
            if constexpr (std::is_same_v<Real, float>) {
                // Two at a time, each moved as one lane.
                using numbers [[gnu::vector_size(16)]] = double;
                using parts [[gnu::vector_size(16)]] = float;
                const auto number = [=](std::size_t place) {
                    double bits;
                    std::memcpy(&bits, from + 2 * place, sizeof bits);
                    return bits;
                };
#pragma GCC unroll 4
                for (; i + 2 <= count; i += 2) {
                    parts values;
                    std::memcpy(&values, factors + 2 * i, sizeof values);
                    values *= parts(numbers{number(places[i]), number(places[i + 1])});
                    std::memcpy(to + 2 * i, &values, sizeof values);
                }
            }
            for (; i < count; ++i) {
                const Real* source = from + 2 * std::size_t{places[i]};
                to[2 * i] = source[0];
                to[2 * i + 1] = source[1] * factors[2 * i + 1];
            }
        }

        std::vector<std::uint32_t> sources;
        std::vector<Real> signs;
    };

    struct tables {
        tables(const instruction_set* set, std::size_t n, std::size_t padded)
            : to_powers(n / 2), to_bins(n / 2), own(padded), mirrored(padded) {
            // In double even for float, so that the filter adds no error of its own.
            const aligned_buffer<double> taps(2 * padded);
            std::fill_n(taps.data(), 2 * padded, 0.0);
            const unit_roots roots(n);
            const std::uint64_t root = primitive_root(n);
            for (std::uint64_t m = 0, power = 1; m < n - 2; ++m, power = power * root % n) {
                if (m < n / 2) {
                    const std::uint64_t index = std::min<std::uint64_t>(power, n - power);
                    to_powers.set(m, index, index != power);
                    to_bins.set(index - 1, m, index != power);
                }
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

        reordering to_powers;
        /// From bin 1 on.
        reordering to_bins;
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

    std::size_t n_;
    std::size_t padded_;
    const simd::kernel_set<Real>& kernels_;
    std::shared_ptr<const tables> tables_;
    std::unique_ptr<line_fft<Real>> smooth_;
    void (*unrolled_)(const Real*, Real*) = nullptr;
    aligned_buffer<Real> signal_;
    split_buffer<Real> spectrum_;
};

}  // namespace kfft::detail::cpu
