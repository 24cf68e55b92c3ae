// A vector of complex numbers with real and imaginary parts apart, and its ways in and out of memory.
#pragma once

#include "kernels/simd/transpose.hpp"

namespace kfft::simd::KFFT_TARGET {

template <class Real, size_t Lanes = lanes<Real>>
struct cvec {
    vec<Real, Lanes> re;
    vec<Real, Lanes> im;

    friend KFFT_INLINE cvec operator+(cvec a, cvec b) { return {a.re + b.re, a.im + b.im}; }
    friend KFFT_INLINE cvec operator-(cvec a, cvec b) { return {a.re - b.re, a.im - b.im}; }
    friend KFFT_INLINE cvec operator*(cvec a, Real b) { return {a.re * b, a.im * b}; }
    friend KFFT_INLINE cvec operator*(cvec a, cvec b) { return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re}; }
};

/// Multiplies every lane by re + i·im.
template <class Real, size_t Lanes>
KFFT_INLINE cvec<Real, Lanes> times(cvec<Real, Lanes> a, Real re, Real im) {
    return {a.re * re - a.im * im, a.im * re + a.re * im};
}

template <class Real, size_t Lanes>
KFFT_INLINE cvec<Real, Lanes> conjugate(cvec<Real, Lanes> a) {
    return {a.re, -a.im};
}

template <class Real, size_t Lanes>
KFFT_INLINE vec<Real, Lanes> power(cvec<Real, Lanes> a) {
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

/// Which of the interleaved numbers `deinterleaved` leaves in a lane. They are in order unless `moves_halves`.
template <class Real>
constexpr size_t element_in_lane(size_t lane) {
    if constexpr (moves_halves)
        return unzip_lane<lanes<Real>, interleave_group<Real>, 1, 0>(lane) / 2;
    else
        return lane;
}

template <class Real>
KFFT_INLINE cvec<Real> deinterleaved(cvec<Real> pairs) {
    if constexpr (lanes<Real> == 1)
        return pairs;
    else
        return {shuffle<unzip_lane<lanes<Real>, interleave_group<Real>, 1, 0>>(pairs.re, pairs.im),
                shuffle<unzip_lane<lanes<Real>, interleave_group<Real>, 1, 1>>(pairs.re, pairs.im)};
}

/// Undoes `deinterleaved`.
template <class Real>
KFFT_INLINE cvec<Real> interleaved(cvec<Real> value) {
    if constexpr (lanes<Real> == 1)
        return value;
    else
        return {shuffle<zip_lane<lanes<Real>, interleave_group<Real>, 0>>(value.re, value.im),
                shuffle<zip_lane<lanes<Real>, interleave_group<Real>, 1>>(value.re, value.im)};
}

#if KFFT_VECTOR_BYTES == 32
template <class Real>
KFFT_INLINE vec<Real> load_halves(const Real* low, const Real* high) {
    return reinterpret_cast<vec<Real>>(
        _mm256_loadu2_m128(reinterpret_cast<const float*>(high), reinterpret_cast<const float*>(low)));
}
#endif

/// Loads a vector with its last element first.
template <class Real>
KFFT_INLINE vec<Real> load_reversed(const Real* from) {
#if KFFT_VECTOR_BYTES == 32
    const vec<Real> swapped = load_halves(from + lanes<Real> / 2, from);
    return shuffle<[](size_t lane) { return lane ^ (lanes<Real> / 2 - 1); }>(swapped, swapped);
#else
    return reversed<Real>(load(from));
#endif
}

template <class Real>
KFFT_INLINE cvec<Real> load_interleaved(const Real* from) {
#if KFFT_VECTOR_BYTES == 32
    constexpr size_t half = lanes<Real> / 2;
    return deinterleaved<Real>({load_halves(from, from + 2 * half), load_halves(from + half, from + 3 * half)});
#else
    return deinterleaved(load_row(from));
#endif
}

template <class Real>
KFFT_INLINE void store_interleaved(Real* to, cvec<Real> value) {
    const auto [low, high] = interleaved(value);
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

/// Stores the last lane first. One shuffle both reverses the lanes and moves them to where `interleaved` needs them.
template <class Real>
KFFT_INLINE void store_interleaved_reversed(Real* to, cvec<Real> value) {
    if constexpr (lanes<Real> != 1) {
        constexpr auto source = [](size_t lane) { return lanes<Real> - 1 - element_in_lane<Real>(lane); };
        value = {shuffle<source>(value.re, value.re), shuffle<source>(value.im, value.im)};
    }
    store_row(to, interleaved(value));
}

constexpr size_t same_lane(size_t lane) {
    return lane;
}

/// Stores lane i of each of `lanes` values as row Place(i).
template <class Real, auto Place = same_lane, class Value>
KFFT_INLINE void store_as_rows(Real* rows, Value value) {
    unroll<2>([&](auto part) KFFT_LAMBDA {
        vec<Real> parts[lanes<Real>];
        unroll<lanes<Real>>([&](auto i) KFFT_LAMBDA { parts[i] = part == 0 ? value(i).re : value(i).im; });
        transpose<Real, lanes<Real>>(parts, [&](size_t lane, vec<Real> row) KFFT_LAMBDA {
            store(rows + Place(lane) * row_size<Real> + part * lanes<Real>, row);
        });
    });
}

}  // namespace kfft::simd::KFFT_TARGET
