// The angles of complex numbers. fft/vector_math.hpp says what the kernel does.
#pragma once

#include "kernels/simd/complex_vector.hpp"

namespace kfft::simd::KFFT_TARGET {

/// Within about one step of a float of the true angle.
KFFT_INLINE vec<float> angle_of(cvec<float> bin) {
    const auto size_of = [](vec<float> part) KFFT_LAMBDA {
        return __builtin_bit_cast(vec<float>, __builtin_bit_cast(vec<std::int32_t>, part) & 0x7fffffff);
    };
    const vec<float> x = size_of(bin.re);
    const vec<float> y = size_of(bin.im);
    const auto is_steep = y > x;
    const vec<float> longer = is_steep ? y : x;
    const vec<float> slope = (is_steep ? x : y) / (longer > 0 ? longer : 1);

    // A minimax fit of (atan(t) - t) / t³ in powers of t², highest first.
    constexpr float fit[] = {0.00292068766F, -0.0163679104F, 0.0432118326F, -0.0755221248F,
                             0.106660038F,   -0.142110556F,  0.199937731F,  -0.333331525F};
    const vec<float> square = slope * slope;
    vec<float> sum = fit[0] - vec<float>{};
    unroll<7>([&](auto i) KFFT_LAMBDA { sum = sum * square + fit[i + 1]; });
    const vec<float> rest = sum * (square * slope) + slope;

    // The nearest axis is 0, 1 or 2 quarter turns away. π/2 comes in two parts, so that only the last sum rounds.
    const auto is_left = bin.re < 0;
    const vec<float> turns = is_steep ? 1 - vec<float>{} : (is_left ? 2 - vec<float>{} : vec<float>{});
    const vec<float> angle = (is_steep == is_left ? rest : -rest) + turns * -4.37113883e-8F + turns * 1.57079637F;
    return bin.im < 0 ? -angle : angle;
}

inline void take_phases(const float* bins, size_t count, float least_power, float offset, float* out) {
    constexpr size_t width = lanes<float>;
    const auto phases_at = [=](const float* pairs) KFFT_LAMBDA {
        const cvec<float> bin = load_interleaved(pairs);
        return power(bin) > least_power ? angle_of(bin) + offset : 0;
    };
    size_t i = 0;
    for (; i + width <= count; i += width)
        store(out + i, phases_at(bins + 2 * i));
    if (i == count)
        return;
    // The rest goes through the same vector code, so that a result does not depend on its place.
    float few[2 * width]{};
    __builtin_memcpy(few, bins + 2 * i, 2 * (count - i) * sizeof(float));
    store_first<float>(out + i, phases_at(few), count - i);
}

}  // namespace kfft::simd::KFFT_TARGET
