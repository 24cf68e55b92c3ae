// Loops over runs of audio samples. float_kernels.hpp says what each kernel does.
#pragma once

#include "kernels/simd/symmetric_filters.hpp"

namespace kfft::simd::KFFT_TARGET {

/// Keeps a product from being fused into a sum, so that x86 gives the same bits with and without FMA.
KFFT_INLINE vec<float> rounded(vec<float> product) {
#ifdef __AVX2__
    asm("" : "+v"(product));
#endif
    return product;
}

inline void pre_emphasise(const float* in, size_t count, float before, double origin, float factor, float* out) {
    constexpr size_t width = lanes<float>;
    // Rounded to a float, a large origin would leave an offset of its own.
    const auto coarse = static_cast<float>(origin);
    const auto fine = static_cast<float>((origin - coarse) * (1 - double{factor}));
    sliding_vectors<width> centred;
    centred.push(before - coarse - vec<float>{});
    // All values go through the same vector code, so that a result does not depend on its place.
    const auto filtered = [&](vec<float> next) KFFT_LAMBDA {
        centred.push(next - coarse);
        return centred.at<width>() - rounded(factor * centred.at<width - 1>()) - fine;
    };
    size_t i = 0;
    for (; i + width <= count; i += width)
        store(out + i, filtered(load(in + i)));
    if (i == count)
        return;
    vec<float> rest{};
    __builtin_memcpy(&rest, in + i, (count - i) * sizeof(float));
    store_first<float>(out + i, filtered(rest), count - i);
}

template <size_t Sections>
void pass_highs_through(const float* const* in, size_t count, high_pass_pair& state, float* const* out) {
    using pair = vec<double, 2>;
    pair before[Sections + 1];
    double poles[Sections];
    __builtin_memcpy(before, state.before, sizeof before);
    __builtin_memcpy(poles, state.poles, sizeof poles);
    const float* const left = in[0];
    const float* const right = in[1];
    float* const first = out[0];
    float* const second = out[1];
    const auto filtered = [&](pair value) KFFT_LAMBDA {
        unroll<Sections>([&](auto section) KFFT_LAMBDA {
            const pair step = value - before[section];
            before[section] = value;
            value = poles[section] * before[section + 1] + step;
        });
        return before[Sections] = value;
    };
    // The conversions would crowd out the sums, so they take several samples at once.
    using four = vec<float, 4>;
    size_t i = 0;
    for (; i + 4 <= count; i += 4) {
        const auto both =
            __builtin_shufflevector(load<float, four>(left + i), load<float, four>(right + i), 0, 4, 1, 5, 2, 6, 3, 7);
        pair values[4];
        store(values, __builtin_convertvector(both, vec<double, 8>));
        unroll<4>([&](auto sample) KFFT_LAMBDA { values[sample] = filtered(values[sample]); });
        const auto narrowed = [&](size_t from) KFFT_LAMBDA {
            return __builtin_convertvector(__builtin_shufflevector(values[from], values[from + 1], 0, 1, 2, 3), four);
        };
        store(first + i, __builtin_shufflevector(narrowed(0), narrowed(2), 0, 2, 4, 6));
        store(second + i, __builtin_shufflevector(narrowed(0), narrowed(2), 1, 3, 5, 7));
    }
    for (; i < count; ++i) {
        const pair value = filtered(pair{left[i], right[i]});
        first[i] = static_cast<float>(value[0]);
        second[i] = static_cast<float>(value[1]);
    }
    __builtin_memcpy(state.before, before, sizeof before);
}

inline void pass_highs(const float* const* in, size_t count, high_pass_pair& state, float* const* out) {
    (state.sections == 2 ? pass_highs_through<2> : pass_highs_through<4>)(in, count, state, out);
}

/// Adds up the lanes of each of Count vectors, always as the same tree of neighbours, and writes the totals.
template <size_t Count, size_t Left = lanes<float>, size_t Vectors>
KFFT_INLINE void store_totals(const vec<float> (&parts)[Vectors], float* totals) {
    constexpr size_t width = lanes<float>;
    if constexpr (Left == 1) {
        __builtin_memcpy(totals, parts, Count * sizeof(float));
    } else {
        vec<float> halved[(Vectors + 1) / 2];
        unroll<(Vectors + 1) / 2>([&](auto i) KFFT_LAMBDA {
            const auto a = parts[2 * i];
            const auto b = parts[Vectors > 1 ? 2 * i + 1 : 0];
            halved[i] = shuffle<unzip_lane<width, width, 1, 0>>(a, b) + shuffle<unzip_lane<width, width, 1, 1>>(a, b);
        });
        store_totals<Count, Left / 2>(halved, totals);
    }
}

template <size_t Frames>
KFFT_INLINE void correlate_frames(const float* samples, size_t step, const float* tone, size_t count, float* sums) {
    vec<float> parts[2 * Frames]{};
    for (size_t i = 0; i < count; i += lanes<float>)
        unroll<Frames>([&](auto frame) KFFT_LAMBDA {
            vec<float> values = load(samples + frame * step + i);
            if constexpr (lanes < float >> 1)
                values = in_register(values);
            parts[2 * frame] += values * load(tone + i);
            parts[2 * frame + 1] += values * load(tone + count + i);
        });
    store_totals<2 * Frames>(parts, sums);
}

/// Frames share the loads of the tone, and their sums do not wait for each other.
inline void correlate(const float* samples, size_t step, size_t frames, const float* tone, size_t count, float* sums) {
    for (; frames >= 4; frames -= 4, samples += 4 * step, sums += 8)
        correlate_frames<4>(samples, step, tone, count, sums);
    for (; frames != 0; --frames, samples += step, sums += 2)
        correlate_frames<1>(samples, step, tone, count, sums);
}

inline void slide_and_add(double* sums, size_t count, size_t hop, const float* weights, const float* values) {
    constexpr size_t width = lanes<double>;
    const auto widened = [](const float* from) KFFT_LAMBDA {
#if KFFT_VECTOR_BYTES == 64
        return _mm512_maskz_cvtps_pd(0xff, _mm256_loadu_ps(from));
#elif KFFT_VECTOR_BYTES == 32
        return _mm256_cvtps_pd(_mm_loadu_ps(from));
#elif KFFT_VECTOR_BYTES == 16
        return vec<double>{from[0], from[1]};
#else
        return double{*from};
#endif
    };
    size_t i = 0;
    for (; i + hop + width <= count; i += width)
        store(sums + i, load(sums + i + hop) + widened(weights + i) * widened(values + i));
    for (; i + hop < count; ++i)
        sums[i] = sums[i + hop] + double{weights[i]} * values[i];
    for (; i + width <= count; i += width)
        store(sums + i, widened(weights + i) * widened(values + i));
    for (; i < count; ++i)
        sums[i] = double{weights[i]} * values[i];
}

inline bool copy_samples(const void* in, size_t count, float* __restrict out) {
    // Compared as integers: that catches NaN too, and costs nothing extra on denormals.
    constexpr auto least = __builtin_bit_cast(std::uint32_t, 0x1p-126F);
    constexpr auto most = __builtin_bit_cast(std::uint32_t, 1e6F);
    const auto copy = [&]<class Bits>(size_t i, Bits& largest) KFFT_LAMBDA {
        auto bits = load<char, Bits>(static_cast<const char*>(in) + 4 * i);
        if constexpr (sizeof bits > 4)
            bits = in_register(bits);
        const Bits size = bits & 0x7fffffff;
        largest = size > largest ? size : largest;
        store(out + i, size - least <= most - least ? bits : 0);
    };
    vec<std::uint32_t> largest_in_lanes{};
    size_t i = 0;
#pragma GCC unroll 2
    for (; i + lanes<float> <= count; i += lanes<float>)
        copy(i, largest_in_lanes);
    std::uint32_t largest = fold_lanes<std::uint32_t, lanes<float>>(
        largest_in_lanes, [](auto a, auto b) KFFT_LAMBDA { return a > b ? a : b; });
    for (; i < count; ++i)
        copy(i, largest);
    return largest <= most;
}

}  // namespace kfft::simd::KFFT_TARGET
