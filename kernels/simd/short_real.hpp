// Short real lines, unrolled: a real codelet down the columns of a matrix, and a complex one along its rows.
#pragma once

#include "kernels/simd/real_codelet.hpp"
#include "kernels/simd/real_rows.hpp"

namespace kfft::simd::KFFT_TARGET {

template <size_t N, size_t K, size_t First, bool Imaginary>
constexpr long double twiddle_part(size_t lane) {
    const root w = root_of_unity(K * (First + lane), N);
    return Imaginary ? w.im : w.re;
}

/// The columns go Width at a time, and the rows Height at a time.
template <size_t Rows, size_t Columns, size_t Width, size_t Height>
void short_real(const float* samples, const float* weights, float edge_gain, bin_form form, float* bins) {
    constexpr size_t n = Rows * Columns;
    constexpr bool sums_middle = Rows % (2 * Height) == 0;
    // Lanes to spare take rows past the middle, whose bins are as right as those that they overlap.
    constexpr size_t kept = sums_middle ? Rows / 2 : (Rows / 2 < Height ? Height : Rows / 2 + 1);
    constexpr size_t groups = (kept + Height - 1) / Height;
    static_assert(Columns % Width == 0 && Height <= Rows);

    constexpr size_t chunks = Columns / Width;
    transposer<float, Height, Width> parts[groups][chunks];
    float middle[Columns];
    unroll<chunks>([&](auto chunk) KFFT_LAMBDA {
        constexpr size_t first = decltype(chunk)::value * Width;
        using real = vec<float, Width>;
        real inputs[Rows];
        unroll<Rows>([&](auto j) KFFT_LAMBDA { inputs[j] = load<float, real>(samples + j * Columns + first); });
        if (weights != nullptr)
            unroll<Rows>([&](auto j) KFFT_LAMBDA { inputs[j] *= load<float, real>(weights + j * Columns + first); });
        cvec<float, Width> outputs[Rows / 2 + 1];
        real_codelet<float, Rows>([&](size_t j) KFFT_LAMBDA { return inputs[j]; },
                                  [&](size_t k, cvec<float, Width> value) KFFT_LAMBDA { outputs[k] = value; });
        if constexpr (sums_middle)
            store(middle + first, outputs[Rows / 2].re);

        cvec<float, Width> rows[kept];
        rows[0] = outputs[0];
        unroll<kept - 1>([&](auto row) KFFT_LAMBDA {
            constexpr size_t k = decltype(row)::value + 1;
            constexpr cvec<float, Width> twiddle{constant<float, Width, twiddle_part<n, k, first, false>>,
                                                 constant<float, Width, twiddle_part<n, k, first, true>>};
            if constexpr (2 * k < Rows)
                rows[k] = outputs[k] * twiddle;
            else if constexpr (2 * k == Rows)
                rows[k] = {outputs[k].re * twiddle.re, outputs[k].re * twiddle.im};
            else
                rows[k] = conjugate(outputs[Rows - k]) * twiddle;
        });
        unroll<groups>([&](auto group) KFFT_LAMBDA {
            const size_t top = pulled_back(group * Height, Height, kept);
            parts[group][chunk].take([&](size_t lane)
                                         KFFT_LAMBDA { return rows[top + row_in_lane<float, Height>(lane)]; });
        });
    });

    float sums[Columns];
    if constexpr (sums_middle)
        sum_middle_row<Columns>(opaque(middle + 0), sums);
    with_form<float>(form, [&](auto fixed) KFFT_LAMBDA {
        constexpr bin_form as = decltype(fixed)::value;
        unroll<groups>([&](auto group) KFFT_LAMBDA {
            const auto column = [&](auto index) KFFT_LAMBDA {
                constexpr size_t c = decltype(index)::value;
                return parts[group][c / Width].template column<c % Width>();
            };
            const size_t top = pulled_back(group * Height, Height, kept);
            finish_rows<as, Columns, Height>(column, bins + bin_size<as> * top,
                                             bins + bin_size<as> * (Rows - top - (Height - 1)), bin_size<as> * Rows);
        });
        if constexpr (sums_middle)
            store_middle_bins<as, Columns>(opaque(sums + 0), Rows, bins);
        mend_edges<as>(n, edge_gain, opaque(bins));
    });
}

}  // namespace kfft::simd::KFFT_TARGET
