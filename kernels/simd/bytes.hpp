// Between vectors of 32-bit lanes and bytes in memory. GCC 12 takes the plain conversions apart, hence the intrinsics.
#pragma once

#include "kernels/simd/vector.hpp"

namespace kfft::simd::KFFT_TARGET {

using ints = vec<std::int32_t>;

/// The CPU's own prefetcher stops at each page. The address need not be valid.
KFFT_INLINE void fetch_beyond(const void* place, size_t distance) {
    const std::uintptr_t address = reinterpret_cast<std::uintptr_t>(place) + distance;
    __builtin_prefetch(reinterpret_cast<const void*>(address), 0, 2);  // NOLINT(performance-no-int-to-ptr)
}

template <class To, class From>
KFFT_INLINE vec<To> converted(From value) {
#if KFFT_VECTOR_BYTES == 0
    return static_cast<To>(value);
#else
    return __builtin_convertvector(value, vec<To>);
#endif
}

KFFT_INLINE vec<float> load_bytes(const std::uint8_t* from) {
#if KFFT_VECTOR_BYTES == 64
    return converted<float>(ints(_mm512_maskz_cvtepu8_epi32(0xffff, load<std::uint8_t, __m128i>(from))));
#elif KFFT_VECTOR_BYTES == 32
    return converted<float>(ints(_mm256_cvtepu8_epi32(_mm_loadl_epi64(reinterpret_cast<const __m128i*>(from)))));
#else
    using bytes = vector_of<std::uint8_t, lanes<float>>::type;
    return converted<float>(converted<std::int32_t>(load<std::uint8_t, bytes>(from)));
#endif
}

/// Stores each lane as a Narrow, which it must fit.
template <class Narrow>
KFFT_INLINE void store_narrowed(std::uint8_t* to, ints value) {
#if KFFT_VECTOR_BYTES == 0
    store(to, static_cast<Narrow>(value));
#elif KFFT_VECTOR_BYTES == 32
    const __m128i words =
        _mm_packus_epi32(_mm256_castsi256_si128(__m256i(value)), _mm256_extracti128_si256(__m256i(value), 1));
    if constexpr (sizeof(Narrow) == 2)
        store(to, words);
    else
        _mm_storel_epi64(reinterpret_cast<__m128i*>(to), _mm_packus_epi16(words, words));
#else
    store(to, __builtin_convertvector(value, typename vector_of<Narrow, lanes<float>>::type));
#endif
}

}  // namespace kfft::simd::KFFT_TARGET
