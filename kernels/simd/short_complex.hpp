// Short complex lines, unrolled. They stay interleaved throughout, which shortens the chain of dependent shuffles.
#pragma once

#include "kernels/simd/codelet.hpp"

namespace kfft::simd::KFFT_TARGET {

/// Lanes / 2 complex numbers, interleaved.
template <size_t Lanes>
struct pairs {
    vec<float, Lanes> parts;

    [[nodiscard]] KFFT_INLINE vec<float, Lanes> exchanged() const {
        return shuffle<[](size_t lane) { return lane ^ 1; }>(parts, parts);
    }
};

/// The same arithmetic as for a cvec, so that `codelet` takes pairs for powers of two.
template <size_t K, size_t N, size_t Lanes, class Out>
KFFT_INLINE void butterfly(pairs<Lanes> a, pairs<Lanes> b, Out out) {
    constexpr auto times_i = constant<float, Lanes, [](size_t lane) { return lane % 2 == 0 ? -1 : 1; }>;
    vec<float, Lanes> turned = b.parts;
    if constexpr (4 * K == N) {
        turned = b.exchanged() * -times_i;
    } else if constexpr (K != 0) {
        constexpr root w = root_of_unity(K, N);
        turned = (b.parts + b.exchanged() * (times_i * static_cast<float>(w.im / w.re))) * static_cast<float>(w.re);
    }
    out(K, pairs<Lanes>{a.parts + turned});
    out(K + N / 2, pairs<Lanes>{a.parts - turned});
}

template <size_t N, size_t K, size_t First>
constexpr long double twiddle_cosine(size_t lane) {
    return root_of_unity(K * (First + lane / 2), N).re;
}

template <size_t N, size_t K, size_t First>
constexpr long double twiddle_signed_sine(size_t lane) {
    return root_of_unity(K * (First + lane / 2), N).im * (lane % 2 == 0 ? -1 : 1);
}

/// Transforms the columns of a matrix of Rows × Columns numbers, and then its rows.
template <size_t Rows, size_t Columns, size_t Lanes = lanes<float>>
void short_complex(const float* in, float* out) {
    constexpr size_t side = Lanes / 2;
    using numbers = vec<double, side>;  // Only to move both parts as one lane.
    pairs<Lanes> columns[Rows / side][Columns];
    unroll<Columns / side>([&](auto chunk) KFFT_LAMBDA {
        constexpr size_t first = decltype(chunk)::value * side;
        pairs<Lanes> rows[Rows];
        codelet<float, Rows>(
            [&](size_t j)
                KFFT_LAMBDA { return pairs<Lanes>{load<float, vec<float, Lanes>>(in + 2 * (j * Columns + first))}; },
            [&](size_t k, pairs<Lanes> value) KFFT_LAMBDA { rows[k] = value; });
        unroll<Rows - 1>([&](auto row) KFFT_LAMBDA {
            constexpr size_t k = decltype(row)::value + 1;
            rows[k].parts =
                rows[k].exchanged() * constant<float, Lanes, twiddle_signed_sine<Rows * Columns, k, first>> +
                rows[k].parts * constant<float, Lanes, twiddle_cosine<Rows * Columns, k, first>>;
        });
        unroll<Rows / side>([&](auto group) KFFT_LAMBDA {
            numbers square[side];
            unroll<side>([&](auto k)
                             KFFT_LAMBDA { square[k] = __builtin_bit_cast(numbers, rows[group * side + k].parts); });
            transpose<double, side>(square, [&](size_t column, numbers value) KFFT_LAMBDA {
                columns[group][first + column] = {__builtin_bit_cast(vec<float, Lanes>, value)};
            });
        });
    });
    unroll<Rows / side>([&](auto group) KFFT_LAMBDA {
        codelet<float, Columns>([&](size_t column) KFFT_LAMBDA { return columns[group][column]; },
                                [&](size_t k, pairs<Lanes> value)
                                    KFFT_LAMBDA { store(out + 2 * (k * Rows + group * side), value.parts); });
    });
}

}  // namespace kfft::simd::KFFT_TARGET
