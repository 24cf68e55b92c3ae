// Vectors of the width that this build of the kernels uses, and their shuffles.
#pragma once

#include "kernels/simd/kernel_set.hpp"

#include <utility>

#ifdef __AVX2__
#include <immintrin.h>
#endif

// A codelet that is left out of line passes its vectors through memory.
#define KFFT_INLINE inline __attribute__((always_inline))
#define KFFT_LAMBDA __attribute__((always_inline))

namespace kfft::simd::KFFT_TARGET {

using std::size_t;

template <class T, size_t Lanes>
struct vector_of {
    using type [[gnu::vector_size(Lanes * sizeof(T))]] = T;
};
template <class T>
struct vector_of<T, 1> {
    using type = T;
};

template <class T>
inline constexpr size_t lanes = KFFT_VECTOR_BYTES == 0 ? 1 : KFFT_VECTOR_BYTES / sizeof(T);
template <class T, size_t Lanes = lanes<T>>
using vec = typename vector_of<T, Lanes>::type;
/// The Reals in one row of a bundle.
template <class Real>
inline constexpr size_t row_size = 2 * lanes<Real>;

template <size_t I>
inline constexpr std::integral_constant<size_t, I> fixed_index;

/// Calls body(i) for each i below Count, with i a compile-time constant.
template <size_t Count, class Body>
KFFT_INLINE void unroll(Body body) {
    [&]<size_t... I>(std::index_sequence<I...>) KFFT_LAMBDA {
        (body(std::integral_constant<size_t, I>{}), ...);
    }
    (std::make_index_sequence<Count>{});
}

/// Lane i is Value(i).
template <class Real, size_t Lanes, auto Value>
inline constexpr vec<Real, Lanes> constant = []<size_t... I>(std::index_sequence<I...>) {
    return vec<Real, Lanes>{static_cast<Real>(Value(I))...};
}
(std::make_index_sequence<Lanes>{});

/// Where the vector meant for `position` starts, so that the last one ends at `count`.
KFFT_INLINE constexpr size_t pulled_back(size_t position, size_t width, size_t count) {
    return count < width ? 0 : (position + width <= count ? position : count - width);
}

template <class T, class V = vec<T>>
KFFT_INLINE V load(const T* from) {
    V value;
    __builtin_memcpy(&value, from, sizeof value);
    return value;
}

template <class T, class V>
KFFT_INLINE void store(T* to, V value) {
    __builtin_memcpy(to, &value, sizeof value);
}

inline constexpr bool has_masked_stores = KFFT_VECTOR_BYTES >= 32;

template <class Real>
KFFT_INLINE void store_first(Real* to, vec<Real> value, size_t count) {
#if KFFT_VECTOR_BYTES == 64
    if constexpr (sizeof(Real) == 4)
        _mm512_mask_storeu_ps(to, static_cast<__mmask16>((1U << count) - 1), value);
    else
        _mm512_mask_storeu_pd(to, static_cast<__mmask8>((1U << count) - 1), value);
#elif KFFT_VECTOR_BYTES == 32
    const __m256i words = _mm256_set1_epi32(static_cast<int>(count * sizeof(Real) / 4));
    const __m256i mask = _mm256_cmpgt_epi32(words, _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
    _mm256_maskstore_ps(reinterpret_cast<float*>(to), mask, reinterpret_cast<__m256>(value));
#else
    __builtin_memcpy(to, &value, count * sizeof(Real));
#endif
}

/// The tail goes through the same vector code, so that a value's result does not depend on its place.
template <class Function>
KFFT_INLINE void map_floats(const float* in, size_t count, float* out, Function function) {
    constexpr size_t width = lanes<float>;
    if (count == 0)
        return;
    if (count < width) {
        vec<float> few{};
        __builtin_memcpy(&few, in, count * sizeof(float));
        return store_first<float>(out, function(few), count);
    }
    // The last vector may overlap the one before it, so it is read before that is written.
    const vec<float> last = load(in + count - width);
    for (size_t i = 0; i + width < count; i += width)
        store(out + i, function(load(in + i)));
    store(out + count - width, function(last));
}

/// Folds the lanes of a vector into one value, half onto half.
template <class Real, size_t Lanes, class Fold>
KFFT_INLINE Real fold_lanes(typename vector_of<Real, Lanes>::type value, Fold fold) {
    if constexpr (Lanes == 1) {
        return value;
    } else {
        typename vector_of<Real, Lanes / 2>::type halves[2];
        __builtin_memcpy(halves, &value, sizeof value);
        return fold_lanes<Real, Lanes / 2>(fold(halves[0], halves[1]), fold);
    }
}

/// Lane i of the result is lane Source(i) of a followed by b.
template <auto Source, class V>
KFFT_INLINE V shuffle(V a, V b) {
    return [&]<size_t... I>(std::index_sequence<I...>) KFFT_LAMBDA {
        return __builtin_shufflevector(a, b, Source(I)...);
    }
    (std::make_index_sequence<sizeof(V) / sizeof(a[0])>{});
}

/// Within each Group lanes: the even (or odd) runs of Run lanes from a, then those from b.
template <size_t Lanes, size_t Group, size_t Run, size_t Odd>
constexpr size_t unzip_lane(size_t lane) {
    const size_t inside = lane % (Group / 2);
    const size_t from_b = lane % Group / (Group / 2);
    return from_b * Lanes + lane / Group * Group + (inside / Run * 2 + Odd) * Run + inside % Run;
}

/// Within each Group lanes: the low (or high) halves of a and b, lane by lane in turn.
template <size_t Lanes, size_t Group, size_t High>
constexpr size_t zip_lane(size_t lane) {
    return lane % 2 * Lanes + lane / Group * Group + High * Group / 2 + lane % Group / 2;
}

template <size_t Lanes, size_t Run>
constexpr size_t reversed_lane(size_t lane) {
    return Lanes - Run - lane / Run * Run + lane % Run;
}

/// Reverses the order of the runs of Run lanes.
template <class Real, size_t Run = 1>
KFFT_INLINE vec<Real> reversed(vec<Real> value) {
    if constexpr (lanes<Real> <= Run)
        return value;
    else
        return shuffle<reversed_lane<lanes<Real>, Run>>(value, value);
}

/// Stops GCC from loading a vector anew for each use, which x86 lets it do as part of an operation.
template <class V>
KFFT_INLINE V in_register(V value) {
#ifdef __AVX2__
    asm("" : "+v"(value));
#endif
    return value;
}

/// Stops the compiler from keeping every multiple of a stride in a register, or on the stack, of its own.
template <class T>
KFFT_INLINE T opaque(T value) {
    asm volatile("" : "+r"(value));
    return value;
}

}  // namespace kfft::simd::KFFT_TARGET
