#pragma once

#include "kernels/simd/vector.hpp"

namespace kfft::simd::KFFT_TARGET {

template <class V>
KFFT_INLINE V at_least(V value, float floor) {
    return value > floor ? value : floor - V{};
}

/// scale × log2(value), with the logarithm good to 4e-7 before rounding. Zero counts as 2^-127.
KFFT_INLINE vec<float> scaled_log2(vec<float> value, float scale) {
    // Splits the value into 2^exponent × (1 + t), with 1 + t between √½ and √2.
    constexpr std::int32_t root_half = 0x3f3504f3;
    const auto bits = __builtin_bit_cast(vec<std::int32_t>, value);
    const vec<std::int32_t> exponent = (bits - root_half) >> 23;
    const vec<float> t = __builtin_bit_cast(vec<float>, bits - exponent * (1 << 23)) - 1.0F;

    // A minimax fit of log2(1 + t) / t, highest power first.
    constexpr float fit[] = {0.170634503F, -0.272698015F, 0.297262618F, -0.358961842F,
                             0.480465031F, -0.721375872F, 1.44269973F};
    vec<float> sum = fit[0] * scale - vec<float>{};
    unroll<6>([&](auto i) KFFT_LAMBDA { sum = sum * t + fit[i + 1] * scale; });
#if KFFT_VECTOR_BYTES == 0
    return sum * t + static_cast<float>(exponent) * scale;
#else
    return sum * t + __builtin_convertvector(exponent, vec<float>) * scale;
#endif
}

KFFT_INLINE vec<float> decibels(vec<float> power) {
    constexpr float per_doubling = 3.01029995664F;
    return at_least(scaled_log2(power, per_doubling), -200.0F);
}

}  // namespace kfft::simd::KFFT_TARGET
