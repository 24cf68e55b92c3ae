// Between the transform of n real samples and that of their n / 2 pairs. kernel_set.hpp says what each kernel does.
#pragma once

#include "kernels/simd/complex_vector.hpp"
#include "kernels/simd/logarithm.hpp"

namespace kfft::simd::KFFT_TARGET {

template <class Real>
struct mirror_pair {
    cvec<Real> low;
    cvec<Real> high;
};

/// Elements k and half - k depend only on each other, in both directions.
template <class Real>
KFFT_INLINE mirror_pair<Real> mirror_butterfly(cvec<Real> low, cvec<Real> high, cvec<Real> twiddle) {
    const cvec<Real> even = cvec<Real>{low.re + high.re, low.im - high.im} * Real{0.5};
    const cvec<Real> odd = cvec<Real>{low.re - high.re, low.im + high.im} * twiddle;
    return {even + odd, {even.re - odd.re, odd.im - even.im}};
}

template <class Real, bin_form Form>
void unfold_as(complex_array<const Real> pairs, size_t half, const Real* twiddles, Real edge_gain, Real* bins) {
    for (size_t k = 1; 2 * k <= half; k += lanes<Real>, twiddles += row_size<Real>) {
        const size_t mirror = half - k - (lanes<Real> - 1);
        const mirror_pair<Real> result =
            mirror_butterfly(load_split(pairs, k), reversed(load_split(pairs, mirror)), load_row(twiddles));
        if constexpr (Form == bin_form::complex) {
            store_interleaved(bins + 2 * k, result.low);
            store_interleaved<true>(bins + 2 * mirror, result.high);
        } else if constexpr (Form == bin_form::power) {
            store(bins + k, power(result.low));
            store(bins + mirror, reversed<Real>(power(result.high)));
        } else {
            store(bins + k, decibels(power(result.low)));
            store(bins + mirror, reversed<Real>(decibels(power(result.high))));
        }
    }

    const Real edges[] = {(pairs.re[0] + pairs.im[0]) * edge_gain, (pairs.re[0] - pairs.im[0]) * edge_gain};
    unroll<2>([&](auto edge) KFFT_LAMBDA {
        if constexpr (Form == bin_form::complex) {
            bins[2 * edge * half] = edges[edge];
            bins[2 * edge * half + 1] = 0;
        } else if constexpr (Form == bin_form::power) {
            bins[edge * half] = edges[edge] * edges[edge];
        } else {
            const vec<Real> level = decibels(edges[edge] * edges[edge] - vec<Real>{});
            __builtin_memcpy(bins + edge * half, &level, sizeof(Real));
        }
    });
}

template <class Real>
void unfold(complex_array<const Real> pairs, size_t half, const Real* twiddles, Real edge_gain, bin_form form,
            Real* bins) {
    if constexpr (sizeof(Real) == sizeof(float)) {
        if (form == bin_form::power)
            return unfold_as<Real, bin_form::power>(pairs, half, twiddles, edge_gain, bins);
        if (form == bin_form::decibels)
            return unfold_as<Real, bin_form::decibels>(pairs, half, twiddles, edge_gain, bins);
    }
    unfold_as<Real, bin_form::complex>(pairs, half, twiddles, edge_gain, bins);
}

template <class Real>
void fold(const Real* bins, size_t half, const Real* twiddles, Real* pairs) {
    const Real scale = 1 / static_cast<Real>(half);
    pairs[0] = (bins[0] + bins[2 * half]) * scale / 2;
    pairs[1] = (bins[0] - bins[2 * half]) * scale / 2;
    for (size_t k = 1; 2 * k <= half; k += lanes<Real>, twiddles += row_size<Real>) {
        const size_t mirror = half - k - (lanes<Real> - 1);
        const cvec<Real> twiddle = load_row(twiddles);
        const mirror_pair<Real> result = mirror_butterfly<Real>(
            load_interleaved(bins + 2 * k), reversed(load_interleaved(bins + 2 * mirror)), {twiddle.re, -twiddle.im});
        store_interleaved(pairs + 2 * k, result.high * scale);
        store_interleaved<true>(pairs + 2 * mirror, result.low * scale);
    }
}

}  // namespace kfft::simd::KFFT_TARGET
