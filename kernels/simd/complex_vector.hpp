// A vector of complex numbers with real and imaginary parts apart, and its ways in and out of memory.
#pragma once

#include "kernels/simd/vector.hpp"

namespace kfft::simd::KFFT_TARGET {

template <class Real>
struct cvec {
    vec<Real> re;
    vec<Real> im;

    friend KFFT_INLINE cvec operator+(cvec a, cvec b) { return {a.re + b.re, a.im + b.im}; }
    friend KFFT_INLINE cvec operator-(cvec a, cvec b) { return {a.re - b.re, a.im - b.im}; }
    friend KFFT_INLINE cvec operator*(cvec a, Real b) { return {a.re * b, a.im * b}; }
    friend KFFT_INLINE cvec operator*(cvec a, cvec b) { return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re}; }
};

/// Multiplies every lane by re + i·im.
template <class Real>
KFFT_INLINE cvec<Real> times(cvec<Real> a, Real re, Real im) {
    return {a.re * re - a.im * im, a.im * re + a.re * im};
}

template <class Real>
KFFT_INLINE cvec<Real> conjugate(cvec<Real> a) {
    return {a.re, -a.im};
}

template <class Real>
KFFT_INLINE vec<Real> power(cvec<Real> a) {
    return a.re * a.re + a.im * a.im;
}

template <class Real>
KFFT_INLINE cvec<Real> reversed(cvec<Real> a) {
    return {reversed<Real>(a.re), reversed<Real>(a.im)};
}

template <class Real>
KFFT_INLINE cvec<Real> load_row(const Real* row) {
    return {load(row), load(row + lanes<Real>)};
}

template <class Real>
KFFT_INLINE void store_row(Real* row, cvec<Real> value) {
    store(row, value.re);
    store(row + lanes<Real>, value.im);
}

template <class Real>
KFFT_INLINE cvec<Real> load_split(complex_array<const Real> from, size_t index) {
    return {load(from.re + index), load(from.im + index)};
}

/// AVX2 has no two-source shuffle across its halves, but loads and stores move halves at no cost to the shuffle port.
inline constexpr bool moves_halves = KFFT_VECTOR_BYTES == 32;
template <class Real>
inline constexpr size_t interleave_group = moves_halves ? lanes<Real> / 2 : lanes<Real>;

/// Loads the two vectors that `deinterleaved` expects.
template <class Real>
KFFT_INLINE cvec<Real> load_pairs(const Real* from) {
#if KFFT_VECTOR_BYTES == 32
    const auto* halves = reinterpret_cast<const float*>(from);
    return {reinterpret_cast<vec<Real>>(_mm256_loadu2_m128(halves + 8, halves)),
            reinterpret_cast<vec<Real>>(_mm256_loadu2_m128(halves + 12, halves + 4))};
#else
    return load_row(from);
#endif
}

template <class Real>
KFFT_INLINE cvec<Real> deinterleaved(cvec<Real> pairs) {
    if constexpr (lanes<Real> == 1)
        return pairs;
    else
        return {shuffle<unzip_lane<lanes<Real>, interleave_group<Real>, 1, 0>>(pairs.re, pairs.im),
                shuffle<unzip_lane<lanes<Real>, interleave_group<Real>, 1, 1>>(pairs.re, pairs.im)};
}

template <class Real>
KFFT_INLINE cvec<Real> load_interleaved(const Real* from) {
    return deinterleaved(load_pairs(from));
}

template <class Real>
KFFT_INLINE void store_interleaved(Real* to, cvec<Real> value) {
    constexpr size_t width = lanes<Real>;
    constexpr size_t group = interleave_group<Real>;
    if constexpr (width == 1) {
        store_row(to, value);
    } else {
        const vec<Real> low = shuffle<zip_lane<width, group, 0>>(value.re, value.im);
        const vec<Real> high = shuffle<zip_lane<width, group, 1>>(value.re, value.im);
#if KFFT_VECTOR_BYTES == 32
        auto* halves = reinterpret_cast<float*>(to);
        _mm_storeu_ps(halves, _mm256_castps256_ps128(reinterpret_cast<__m256>(low)));
        _mm_storeu_ps(halves + 4, _mm256_castps256_ps128(reinterpret_cast<__m256>(high)));
        _mm_storeu_ps(halves + 8, _mm256_extractf128_ps(reinterpret_cast<__m256>(low), 1));
        _mm_storeu_ps(halves + 12, _mm256_extractf128_ps(reinterpret_cast<__m256>(high), 1));
#else
        store_row(to, cvec<Real>{low, high});
#endif
    }
}

/// Stores lane i of each of `lanes` values as row i.
template <class Real, class Value>
KFFT_INLINE void store_as_rows(Real* rows, Value value) {
    vec<Real> parts[lanes<Real>];
    unroll<lanes<Real>>([&](auto i) KFFT_LAMBDA { parts[i] = value(i).re; });
    store_transposed(rows, row_size<Real>, parts);
    unroll<lanes<Real>>([&](auto i) KFFT_LAMBDA { parts[i] = value(i).im; });
    store_transposed(rows + lanes<Real>, row_size<Real>, parts);
}

}  // namespace kfft::simd::KFFT_TARGET
