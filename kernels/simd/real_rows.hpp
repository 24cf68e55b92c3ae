// The second half of a real transform whose samples are a matrix. The columns have been transformed, and only the rows
// up to the middle kept. Output r of row k is bin k + rows × r, or past the last bin the conjugate of a mirror image.
#pragma once

#include "kernels/simd/bins.hpp"
#include "kernels/simd/codelet.hpp"

namespace kfft::simd::KFFT_TARGET {

/// The Reals in one bin.
template <bin_form Form>
inline constexpr size_t bin_size = Form == bin_form::complex ? 2 : 1;

/// Which of Lanes rows each lane takes, so that AVX2 can interleave them without crossing its halves.
template <class Real, size_t Lanes>
constexpr size_t row_in_lane(size_t lane) {
    return Lanes == lanes<Real> ? element_in_lane<Real>(lane) : lane;
}

template <class Real, size_t Lanes, bool Mirrored>
constexpr size_t lane_of_bin(size_t bin) {
    return row_in_lane<Real, Lanes>(Mirrored ? Lanes - 1 - bin : bin);
}

template <class Real, size_t Lanes, bool Mirrored, size_t High>
constexpr size_t lane_of_part(size_t part) {
    return part % 2 * Lanes + lane_of_bin<Real, Lanes, Mirrored>((High * Lanes + part) / 2);
}

/// Writes one output of Lanes rows as neighbouring bins or, if Mirrored, as their conjugates in reverse.
template <bin_form Form, bool Mirrored, class Real, size_t Lanes>
KFFT_INLINE void store_row_bins(Real* bins, cvec<Real, Lanes> values) {
    if constexpr (Form == bin_form::power) {
        const auto powers = power(values);
        store(bins, shuffle<lane_of_bin<Real, Lanes, Mirrored>>(powers, powers));
    } else if constexpr (Mirrored && moves_halves && Lanes == lanes<Real>) {
        const auto [low, high] = interleaved(conjugate(values));
        store_row(bins, cvec<Real>{reversed<Real, 2>(high), reversed<Real, 2>(low)});
    } else {
        const auto [re, im] = Mirrored ? conjugate(values) : values;
        store(bins, shuffle<lane_of_part<Real, Lanes, Mirrored, 0>>(re, im));
        store(bins + Lanes, shuffle<lane_of_part<Real, Lanes, Mirrored, 1>>(re, im));
    }
}

/// Transforms Lanes twiddled rows, given as column(c). The bins of their first output start at `own`, and the mirror
/// images of their last at `mirrored`.
template <bin_form Form, size_t Columns, size_t Lanes, class Real, class Column>
KFFT_INLINE void finish_rows(Column column, Real* own, Real* mirrored, size_t stride) {
    codelet<Real, Columns>(column, [&](size_t r, cvec<Real, Lanes> value) KFFT_LAMBDA {
        if (2 * r < Columns)
            store_row_bins<Form, false>(own + stride * r, value);
        else
            store_row_bins<Form, true>(mirrored + stride * (Columns - 1 - r), value);
    });
}

template <size_t Columns, size_t Column, size_t First>
constexpr long double middle_root(size_t lane) {
    const root w = root_of_unity(Column * ((First + lane) | 1), 2 * Columns);
    return lane % 2 == 0 ? w.re : w.im;
}

/// The middle row is real, and would need a vector of its own. Its few bins cost less as sums by the definition.
template <size_t Columns, class Real>
KFFT_INLINE void sum_middle_row(const Real* row, Real* sums) {
    constexpr size_t width = Columns < lanes<Real> ? Columns : lanes<Real>;
    static_assert(Columns % width == 0);
    constexpr size_t chains = Columns >= 16 ? 4 : 2;
    unroll<Columns / width>([&](auto chunk) KFFT_LAMBDA {
        constexpr size_t first = decltype(chunk)::value * width;
        vec<Real, width> parts[chains];
        unroll<Columns>([&](auto column) KFFT_LAMBDA {
            constexpr size_t c = decltype(column)::value;
            const auto term = constant<Real, width, middle_root<Columns, c, first>> * row[c];
            parts[c % chains] = c < chains ? term : parts[c % chains] + term;
        });
        if constexpr (chains == 4)
            unroll<2>([&](auto i) KFFT_LAMBDA { parts[i] += parts[i + 2]; });
        store(sums + first, parts[0] + parts[1]);
    });
}

template <bin_form Form, size_t Columns, class Real>
KFFT_INLINE void store_middle_bins(const Real* sums, size_t rows, Real* bins) {
    unroll<Columns / 2>([&](auto r) KFFT_LAMBDA {
        const size_t bin = rows / 2 + rows * r;
        if constexpr (Form == bin_form::complex)
            __builtin_memcpy(bins + 2 * bin, sums + 2 * r, 2 * sizeof(Real));
        else
            bins[bin] = sums[2 * r] * sums[2 * r] + sums[2 * r + 1] * sums[2 * r + 1];
    });
}

/// Applies the gain to DC and Nyquist, and clears their imaginary parts of rounding and of a minus sign.
template <bin_form Form, class Real>
KFFT_INLINE void mend_edges(size_t n, Real edge_gain, Real* bins) {
    const auto mend = [&](Real* bin) KFFT_LAMBDA {
        if constexpr (Form == bin_form::complex) {
            bin[0] *= edge_gain;
            bin[1] = 0;
        } else {
            bin[0] *= edge_gain * edge_gain;
        }
    };
    mend(bins);
    if (n % 2 == 0)
        mend(bins + bin_size<Form> * n / 2);
}

}  // namespace kfft::simd::KFFT_TARGET
