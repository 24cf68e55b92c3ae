// Short filters whose taps are the same on both sides. float_kernels.hpp says what each does.
#pragma once

#include "kernels/simd/complex_vector.hpp"
#include "kernels/simd/float_kernels.hpp"

namespace kfft::simd::KFFT_TARGET {

template <size_t Shift>
constexpr size_t shifted_lane(size_t lane) {
    return lane + Shift;
}

/// The last few vectors of a run of values. Shuffling a shifted vector out of them is far quicker than loading it,
/// which would straddle two cache lines.
template <size_t Reach>
class sliding_vectors {
public:
    /// How many vectors come between the first and the one that holds the furthest shift.
    static constexpr size_t ahead = (Reach + lanes<float> - 1) / lanes<float>;

    KFFT_INLINE void push(vec<float> next) {
        unroll<ahead>([&](auto i) KFFT_LAMBDA { held_[i] = held_[i + 1]; });
        held_[ahead] = next;
    }

    template <size_t Shift>
    [[nodiscard]] KFFT_INLINE vec<float> at() const {
        constexpr size_t first = Shift / lanes<float>;
        if constexpr (Shift % lanes<float> == 0)
            return held_[first];
        else
            return shuffle<shifted_lane<Shift % lanes<float>>>(held_[first], held_[first + 1]);
    }

private:
    vec<float> held_[ahead + 1]{};
};

/// Calls take(piece) for `count` pieces of Size floats. Those past the `length` floats that exist are zeros.
template <size_t Size, class Take>
KFFT_INLINE void in_pieces(const float* in, size_t length, size_t count, Take take) {
    for (size_t first = 0; first < count * Size; first += Size) {
        float last[Size];
        const float* piece = in + first;
        if (__builtin_expect(first + Size > length, 0)) {
            for (size_t i = 0; i < Size; ++i)
                last[i] = first + i < length ? in[first + i] : 0;
            piece = last;
        }
        take(piece);
    }
}

template <size_t Taps>
void halve_rate_by(const float* in, size_t count, const float* odd_taps, float* __restrict out) {
    constexpr size_t width = lanes<float>;
    using sliding = sliding_vectors<2 * Taps - 1>;
    sliding sides;
    sliding centres;
    size_t taken = 0;
    in_pieces<2 * width>(in + 2 * (half_band_taps - Taps), 2 * count + 4 * Taps - 3,
                         (count + width - 1) / width + sliding::ahead, [&](const float* piece) KFFT_LAMBDA {
                             const cvec<float> pairs = load_interleaved(piece);
                             sides.push(pairs.re);
                             centres.push(pairs.im);
                             if (taken++ < sliding::ahead)
                                 return;
                             // Measured from the centre, so that a constant passes exactly and can be taken out later.
                             const vec<float> centre = centres.template at<Taps - 1>();
                             const vec<float> twice = centre + centre;
                             vec<float> sums[2]{};
                             unroll<Taps>([&](auto outer) KFFT_LAMBDA {
                                 constexpr size_t place = decltype(outer)::value;
                                 const vec<float> both =
                                     sides.template at<place>() + sides.template at<2 * Taps - 1 - place>();
                                 sums[place % 2] += (both - twice) * odd_taps[Taps - 1 - place];
                             });
                             store(out, sums[0] + sums[1] + centre);
                             out += width;
                         });
}

inline void halve_rate(const float* in, size_t count, const float* odd_taps, float* out) {
    if (odd_taps[3] == 0)
        halve_rate_by<3>(in, count, odd_taps, out);
    else if (odd_taps[5] == 0)
        halve_rate_by<5>(in, count, odd_taps, out);
    else
        halve_rate_by<half_band_taps>(in, count, odd_taps, out);
}

inline void correct_weighting(const float* in, size_t count, const float* taps, float* __restrict out) {
    constexpr size_t width = lanes<float>;
    using sliding = sliding_vectors<2 * correction_reach>;
    sliding samples;
    size_t taken = 0;
    in_pieces<width>(in, count + 2 * correction_reach, (count + width - 1) / width + sliding::ahead,
                     [&](const float* piece) KFFT_LAMBDA {
                         samples.push(load(piece));
                         if (taken++ < sliding::ahead)
                             return;
                         vec<float> sums[2]{};
                         unroll<correction_reach>([&](auto outer) KFFT_LAMBDA {
                             constexpr size_t place = decltype(outer)::value;
                             sums[place % 2] +=
                                 (samples.template at<place>() + samples.template at<2 * correction_reach - place>()) *
                                 taps[correction_reach - place];
                         });
                         store(out, sums[0] + sums[1] + samples.template at<correction_reach>() * taps[0]);
                         out += width;
                     });
}

}  // namespace kfft::simd::KFFT_TARGET
