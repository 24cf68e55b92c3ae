#pragma once

#include "kernels/simd/vector.hpp"

#ifdef __aarch64__
#include <arm_neon.h>
#endif

namespace kfft::simd::KFFT_TARGET {

KFFT_INLINE vec<float> at_least(vec<float> value, float floor) {
    // GCC 12 makes a comparison and a blend of the plain form.
#if KFFT_VECTOR_BYTES == 64
    return _mm512_maskz_max_ps(0xffff, value, _mm512_set1_ps(floor));
#elif KFFT_VECTOR_BYTES == 32
    return _mm256_max_ps(value, _mm256_set1_ps(floor));
#elif KFFT_VECTOR_BYTES == 16 && defined(__aarch64__)
    return vmaxnmq_f32(value, vdupq_n_f32(floor));
#else
    return value > floor ? value : floor - vec<float>{};
#endif
}

KFFT_INLINE vec<float> at_most(vec<float> value, float ceiling) {
#if KFFT_VECTOR_BYTES == 64
    return _mm512_maskz_min_ps(0xffff, value, _mm512_set1_ps(ceiling));
#elif KFFT_VECTOR_BYTES == 32
    return _mm256_min_ps(value, _mm256_set1_ps(ceiling));
#else
    return value < ceiling ? value : ceiling - vec<float>{};
#endif
}

/// scale × log2(value), with the logarithm good to 2.1e-6 before rounding. Zero counts as 2^-127.
KFFT_INLINE vec<float> scaled_log2(vec<float> value, float scale) {
    // Splits the value into 2^exponent × (1 + t), with 1 + t between √½ and √2.
    constexpr std::int32_t root_half = 0x3f3504f3;
    const auto bits = __builtin_bit_cast(vec<std::int32_t>, value);
    const vec<std::int32_t> exponent = (bits - root_half) & -(1 << 23);  // Still in its field.
    const vec<float> t = __builtin_bit_cast(vec<float>, bits - exponent) - 1.0F;

    // A minimax fit of log2(1 + t) / t, highest power first.
    constexpr float fit[] = {-0.20659182F, 0.322154924F, -0.367489996F, 0.479348008F, -0.721131857F, 1.44271348F};
    vec<float> sum = fit[0] * scale - vec<float>{};
    unroll<5>([&](auto i) KFFT_LAMBDA { sum = sum * t + fit[i + 1] * scale; });
#if KFFT_VECTOR_BYTES == 0
    return sum * t + static_cast<float>(exponent) * (scale * 0x1p-23F);
#else
    return sum * t + __builtin_convertvector(exponent, vec<float>) * (scale * 0x1p-23F);
#endif
}

KFFT_INLINE vec<float> decibels(vec<float> power) {
    constexpr float per_doubling = 3.01029995664F;
    return at_least(scaled_log2(power, per_doubling), -200.0F);
}

inline void map_decibels(const float* power, size_t count, float* out) {
    map_floats(power, count, out, [](vec<float> value) KFFT_LAMBDA { return decibels(value); });
}

}  // namespace kfft::simd::KFFT_TARGET
