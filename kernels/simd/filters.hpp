// The loops of the convolver and the denoiser. filter_kernels.hpp says what each does.
#pragma once

#include "kernels/simd/complex_vector.hpp"
#include "kernels/simd/filter_kernels.hpp"
#include "kernels/simd/logarithm.hpp"

namespace kfft::simd::KFFT_TARGET {

/// Lanes are neighbouring samples, so a value is the same two chains of sums wherever it lies. Nearly every load
/// straddles two cache lines, so taps that are whole vectors apart go together and share them.
template <size_t Vectors, class Take>
KFFT_INLINE void convolve_vectors(const float* samples, const float* taps, size_t tap_count, Take take) {
    constexpr size_t width = lanes<float>;
    constexpr size_t together = direct_tap_step / widest_floats;
    vec<float> sums[Vectors][2]{};
    for (size_t first = 0; first < tap_count; first += together * width)
        for (size_t tap = first; tap < first + width; ++tap) {
            vec<float> inputs[Vectors + together - 1];
            unroll<Vectors + together - 1>([&](auto i) KFFT_LAMBDA {
                inputs[i] = load(samples + i * width - (together - 1) * width - tap);
                if constexpr (width > 1)
                    inputs[i] = in_register(inputs[i]);
            });
            unroll<together>([&](auto far) KFFT_LAMBDA {
                const float factor = taps[tap + far * width];
                unroll<Vectors>([&](auto i)
                                    KFFT_LAMBDA { sums[i][far % 2] += factor * inputs[i + together - 1 - far]; });
            });
        }
    unroll<Vectors>([&](auto i) KFFT_LAMBDA { take(i * width, sums[i][0] + sums[i][1]); });
}

inline void add_convolved(const float* samples, size_t count, const float* taps, size_t tap_count, float* out) {
    constexpr size_t width = lanes<float>;
    size_t i = 0;
    const auto add = [&](size_t at, vec<float> sum) KFFT_LAMBDA { store(out + i + at, load(out + i + at) + sum); };
    for (; i + 4 * width <= count; i += 4 * width)
        convolve_vectors<4>(samples + i, taps, tap_count, add);
    for (; i + width <= count; i += width)
        convolve_vectors<1>(samples + i, taps, tap_count, add);
    if (i == count)
        return;
    convolve_vectors<1>(samples + i, taps, tap_count, [&](size_t, vec<float> sum) KFFT_LAMBDA {
        float values[width];
        store(values, sum);
        for (size_t lane = 0; i + lane < count; ++lane)
            out[i + lane] += values[lane];
    });
}

inline void sum_products(const float* const* first, const float* const* second, size_t pairs, size_t bins,
                         const float* addend, float* out) {
    for (size_t at = 0; at < 2 * bins; at += row_size<float>) {
        // Four chains, and the order of the lanes does not matter until they are interleaved again.
        cvec<float> straight{};
        cvec<float> crossed{};
        for (size_t pair = 0; pair < pairs; ++pair) {
            const cvec<float> a = deinterleaved(load_row(first[pair] + at));
            const cvec<float> b = deinterleaved(load_row(second[pair] + at));
            straight = {straight.re + a.re * b.re, straight.im + a.re * b.im};
            crossed = {crossed.re - a.im * b.im, crossed.im + a.im * b.re};
        }
        const cvec<float> sum = interleaved(straight + crossed);
        store_row(out + at, addend != nullptr ? sum + load_row(addend + at) : sum);
    }
}

inline void weigh_power(const float* spectrum, const float* weights, size_t bins, float* weighed) {
    for (size_t i = 0; i < bins; i += lanes<float>)
        store(weighed + i, at_most(power(load_interleaved(spectrum + 2 * i)) * load(weights + i), 1e12F));
}

/// The decision-directed estimate of Ephraim and Malah, moved part of the way to the second step of Plapous, Marro and
/// Scalart, which takes away its frame of lag. By itself it leaves blips wherever noise peaks by chance, so it counts
/// only where the recent power of a bin, or of its neighbourhood, is more than noise reaches.
inline void estimate_ratios(const float* power, size_t bins, const noise_history& past, float* ratios) {
    constexpr float memory = 0.88F;
    constexpr float second_step = 0.6F;
    constexpr float pace = 0.15F;
    constexpr float narrow_limit = 4.1F;
    constexpr float wide_limit = 1.9F;
    constexpr size_t neighbourhood = 2 * bin_neighbours + 1;
    const noise_history history = past;
    for (size_t i = 0; i < bins; i += lanes<float>) {
        const vec<float> own = load(power + i);
        const vec<float> sides = load(power + i - 1) + load(power + i + 1);
        vec<float> sums[2]{own, sides};
        unroll<bin_neighbours - 1>(
            [&](auto far) KFFT_LAMBDA { sums[far % 2] += load(power + i - 2 - far) + load(power + i + 2 + far); });
        const vec<float> near = 0.5F * own + 0.25F * sides;
        // The ceiling lets a bin close a few frames after a sound, however loud that was.
        const auto follow = [&](float* means, vec<float> value, float limit) KFFT_LAMBDA {
            const vec<float> mean = at_most(load(means + i) * (1 - pace) + value * (pace / limit), 3);
            store(means + i, mean);
            return mean;
        };
        const vec<float> narrow = follow(history.narrow, near, narrow_limit);
        const vec<float> wide = follow(history.wide, sums[0] + sums[1], wide_limit * neighbourhood);
        const vec<float> presence = at_most(at_least(4 * ((narrow > wide ? narrow : wide) - 1), 0), 1);

        const vec<float> expected = memory * load(history.kept + i) + (1 - memory) * at_least(near - 1, 0);
        const vec<float> gain = expected / (1 + expected);
        const vec<float> kept = gain * gain * own;
        store(history.kept + i, kept);
        store(ratios + i, presence * ((1 - second_step) * expected + second_step * kept));
    }
}

inline void keep_noise(float* spectrum, const float* ratios, size_t bins, float most) {
    for (size_t i = 0; i < bins; i += lanes<float>) {
        const vec<float> share = at_most(1 / (1 + load(ratios + i)), most);
        const cvec<float> bin = load_interleaved(spectrum + 2 * i);
        store_interleaved(spectrum + 2 * i, cvec<float>{bin.re * share, bin.im * share});
    }
}

inline constexpr filter_kernels filters{.add_convolved = add_convolved,
                                        .sum_products = sum_products,
                                        .weigh_power = weigh_power,
                                        .estimate_ratios = estimate_ratios,
                                        .keep_noise = keep_noise};

}  // namespace kfft::simd::KFFT_TARGET
