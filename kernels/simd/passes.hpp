// The passes of each radix. kernel_set.hpp says what they do.
#pragma once

#include "kernels/simd/real_codelet.hpp"

namespace kfft::simd::KFFT_TARGET {

template <class Real, size_t Radix, bool Weighted>
void spread(const Real* in, const Real* weights, const Real* twiddles, size_t columns, Real* bundles,
            size_t bundle_stride) {
    constexpr size_t width = lanes<Real>;
    for (size_t next = 0; next < columns; next += width, twiddles += (Radix - 1) * row_size<Real>) {
        const size_t column = pulled_back(next, width, columns);
        const size_t stride = opaque(2 * columns);
        const Real* source = opaque(in + 2 * column);
        cvec<Real> outputs[Radix];
        codelet<Real, Radix>(
            [&](size_t j) KFFT_LAMBDA {
                cvec<Real> pairs = load_row(source + j * stride);
                if constexpr (Weighted) {
                    const cvec<Real> factors = load_row(weights + 2 * column + j * stride);
                    pairs = {pairs.re * factors.re, pairs.im * factors.im};
                }
                return deinterleaved(pairs);
            },
            [&](size_t k, cvec<Real> value)
                KFFT_LAMBDA { outputs[k] = k == 0 ? value : value * load_row(twiddles + (k - 1) * row_size<Real>); });
        unroll<(Radix + width - 1) / width>([&](auto bundle) KFFT_LAMBDA {
            constexpr size_t first = pulled_back(decltype(bundle)::value * width, width, Radix);
            store_as_rows<Real, element_in_lane<Real>>(bundles + bundle * bundle_stride + column * row_size<Real>,
                                                       [&](size_t lane)
                                                           KFFT_LAMBDA { return outputs[(first + lane) % Radix]; });
        });
    }
}

template <class Real, size_t Radix>
void spread_real(const Real* in, const Real* weights, const Real* twiddles, size_t columns, Real* bundle) {
    constexpr size_t width = lanes<Real>;
    constexpr size_t kept = Radix / 2 + 1;
    // Multiplying by one costs less than a second copy of each codelet.
    Real ones[width];
    store(ones, 1 - vec<Real>{});
    for (size_t next = 0; next < columns; next += width, twiddles += (kept - 1) * row_size<Real>) {
        const size_t column = pulled_back(next, width, columns);
        const Real* source = in + column;
        const Real* factors = weights != nullptr ? weights + column : ones;
        const size_t factor_stride = weights != nullptr ? columns : 0;
        vec<Real> inputs[Radix];
        unroll<Radix>([&](auto j) KFFT_LAMBDA {
            inputs[j] = load(source) * load(factors);
            source = opaque(source + columns);
            factors = opaque(factors + factor_stride);
        });
        cvec<Real> outputs[kept];
        real_codelet<Real, Radix>([&](size_t j) KFFT_LAMBDA { return inputs[j]; },
                                  [&](size_t k, cvec<Real> value) KFFT_LAMBDA {
                                      outputs[k] =
                                          k == 0 ? value : value * load_row(twiddles + (k - 1) * row_size<Real>);
                                  });
        store_as_rows(bundle + column * row_size<Real>, [&](size_t lane) KFFT_LAMBDA { return outputs[lane % kept]; });
    }
}

template <class Real, size_t Radix>
void inner(Real* bundle, const Real* twiddles, size_t span, size_t blocks) {
    for (size_t block = 0; block < blocks; ++block, bundle += Radix * span * row_size<Real>) {
        for (size_t i = 0; i < span; ++i) {
            const size_t stride = opaque(span * row_size<Real>);
            Real* rows = opaque(bundle + i * row_size<Real>);
            const Real* factors = twiddles + 2 * (Radix - 1) * i;
            codelet<Real, Radix>([&](size_t j) KFFT_LAMBDA { return load_row(rows + j * stride); },
                                 [&](size_t k, cvec<Real> value) KFFT_LAMBDA {
                                     if (k != 0)
                                         value = times(value, factors[2 * k - 2], factors[2 * k - 1]);
                                     store_row(rows + k * stride, value);
                                 });
        }
    }
}

enum class layout { interleaved, split, partial };

template <class Real, size_t Radix, layout Layout>
void last(const Real* bundle, size_t butterflies, const destination<Real>& target) {
    const destination<Real> to = target;
    const size_t row_stride = Layout == layout::interleaved ? 2 * to.row_length : to.row_length;
    for (size_t g = 0; g < butterflies; ++g, bundle += Radix * row_size<Real>) {
        const size_t stride = opaque(to.row_step * row_stride);
        Real* re = opaque(to.first_row.re + to.rows[g] * row_stride);
        Real* im = Layout == layout::interleaved ? nullptr : opaque(to.first_row.im + to.rows[g] * row_stride);
        codelet<Real, Radix>([&](size_t j) KFFT_LAMBDA { return load_row(bundle + j * row_size<Real>); },
                             [&](size_t k, cvec<Real> value) KFFT_LAMBDA {
                                 if constexpr (Layout == layout::interleaved) {
                                     store_interleaved(re + k * stride, value);
                                 } else if constexpr (Layout == layout::split) {
                                     store(re + k * stride, value.re);
                                     store(im + k * stride, value.im);
                                 } else {
                                     store_first<Real>(re + k * stride, value.re, to.row_length);
                                     store_first<Real>(im + k * stride, value.im, to.row_length);
                                 }
                             });
    }
}

template <class Real, size_t Radix>
constexpr radix_kernels<Real> passes_of_radix() {
    radix_kernels<Real> kernels{};
    if constexpr (Radix > 0) {
        kernels.inner = inner<Real, Radix>;
        kernels.last_interleaved = last<Real, Radix, layout::interleaved>;
        kernels.last_split = last<Real, Radix, layout::split>;
        if constexpr (has_masked_stores)
            kernels.last_partial = last<Real, Radix, layout::partial>;
        // A radix that fills half a vector or less suits a narrower one.
        if constexpr (Radix >= lanes<Real> || (has_masked_stores && 2 * Radix > lanes<Real>)) {
            kernels.spread = spread<Real, Radix, false>;
            if constexpr (sizeof(Real) == sizeof(float) && lanes<Real> != 1)
                kernels.spread_weighted = spread<Real, Radix, true>;
        }
    }
    return kernels;
}

constexpr size_t largest_factor(size_t n) {
    return smallest_factor(n) == n ? n : largest_factor(n / smallest_factor(n));
}

template <class Real, size_t Radix>
constexpr typename kernel_set<Real>::real_spread_pass real_pass_of_radix() {
    if constexpr (has_masked_stores && Radix + 1 >= lanes<Real> && Radix < 2 * lanes<Real>)
        if constexpr (largest_factor(Radix) <= 7)
            return spread_real<Real, Radix>;
    return nullptr;
}

}  // namespace kfft::simd::KFFT_TARGET
