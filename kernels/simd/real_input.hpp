// The last step of a real transform, and the first of its inverse. kernel_set.hpp says what each kernel does.
#pragma once

#include "kernels/simd/bins.hpp"

namespace kfft::simd::KFFT_TARGET {

template <class Real>
struct mirror_pair {
    cvec<Real> low;
    cvec<Real> high;
};

/// Elements k and half - k depend only on each other, in both directions.
template <class Real>
KFFT_INLINE mirror_pair<Real> mirror_butterfly(cvec<Real> low, cvec<Real> high, cvec<Real> twiddle) {
    const cvec<Real> even = cvec<Real>{low.re + high.re, low.im - high.im} * Real{0.5};
    const cvec<Real> odd = cvec<Real>{low.re - high.re, low.im + high.im} * twiddle;
    return {even + odd, {even.re - odd.re, odd.im - even.im}};
}

#if KFFT_VECTOR_BYTES != 32 && !(KFFT_VECTOR_BYTES == 16 && defined(__aarch64__))
template <size_t Lanes>
constexpr size_t mirrored_lane(size_t lane) {
    return lane == 0 ? Lanes : Lanes - lane;
}

/// Lane 0 of `edge`, then the other lanes of `rest` in reverse. The mirror image of an aligned vector lies one element
/// off alignment, and this shuffle saves a load or store across two cache lines.
template <class Real>
KFFT_INLINE vec<Real> mirrored(vec<Real> edge, [[maybe_unused]] vec<Real> rest) {
    if constexpr (lanes<Real> == 1)
        return edge;
    else
        return shuffle<mirrored_lane<lanes<Real>>>(rest, edge);
}

template <class Real>
KFFT_INLINE cvec<Real> mirrored(cvec<Real> edge, cvec<Real> rest) {
    return {mirrored<Real>(edge.re, rest.re), mirrored<Real>(edge.im, rest.im)};
}

template <class Real, bin_form Form>
KFFT_INLINE void unfold_vectors(complex_array<const Real> pairs, size_t half, const Real* twiddles, Real* bins) {
    constexpr size_t width = lanes<Real>;
    cvec<Real> above = load_split(pairs, 0);
    decltype(in_form<Form>(above)) pending{};
    size_t k = 0;
    for (; 2 * k < half; k += width, twiddles += row_size<Real>) {
        const cvec<Real> below = load_split(pairs, half - k - width);
        const mirror_pair<Real> result =
            mirror_butterfly(load_split(pairs, k), mirrored(above, below), load_row(twiddles));
        above = below;
        store_bins<Real>(bins, k, in_form<Form>(result.low));
        const auto high = in_form<Form>(result.high);
        if (k != 0)
            store_bins<Real>(bins, half - k, mirrored<Real>(high, pending));
        pending = high;
    }
    store_bins_reversed<Real>(bins, half - k + 1, pending);
}
#else
/// AVX2 and NEON are slow at such a shuffle, so the mirror images are loaded and stored off alignment instead.
template <class Real, bin_form Form>
KFFT_INLINE void unfold_vectors(complex_array<const Real> pairs, size_t half, const Real* twiddles, Real* bins) {
    constexpr size_t width = lanes<Real>;
    const auto butterfly_at = [&](size_t k) KFFT_LAMBDA {
        const size_t mirror = half - k - (width - 1);
        return mirror_butterfly(load_split(pairs, k),
                                {load_reversed(pairs.re + mirror), load_reversed(pairs.im + mirror)},
                                load_row(twiddles + 2 * k));
    };
    const auto store_at = [&](size_t k, mirror_pair<Real> result) KFFT_LAMBDA {
        store_bins<Real>(bins, k, in_form<Form>(result.low));
        store_bins_reversed<Real>(bins, half - k - (width - 1), in_form<Form>(result.high));
    };
    // Storing one step late shortens the chain of operations that the CPU must look past.
    mirror_pair<Real> pending = butterfly_at(0);
    size_t k = width;
    for (; 2 * k < half; k += width) {
        const mirror_pair<Real> next = butterfly_at(k);
        store_at(k - width, pending);
        pending = next;
    }
    store_at(k - width, pending);
}
#endif

template <class Real, bin_form Form>
void unfold_as(complex_array<const Real> pairs, size_t half, const Real* twiddles, Real edge_gain, Real* bins) {
    unfold_vectors<Real, Form>(pairs, half, twiddles, bins);

    if (half % (2 * lanes<Real>) == 0)
        store_one_bin<Form>(bins, half / 2, pairs.re[half / 2], -pairs.im[half / 2]);
    store_one_bin<Form>(bins, 0, (pairs.re[0] + pairs.im[0]) * edge_gain, Real{0});
    store_one_bin<Form>(bins, half, (pairs.re[0] - pairs.im[0]) * edge_gain, Real{0});
}

template <class Real>
void unfold(complex_array<const Real> pairs, size_t half, const Real* twiddles, Real edge_gain, bin_form form,
            Real* bins) {
    with_form<Real>(form, [&](auto fixed) KFFT_LAMBDA {
        unfold_as<Real, decltype(fixed)::value>(pairs, half, twiddles, edge_gain, bins);
    });
}

/// Bin lane + radix × r is that lane of row r; for the lanes past radix / 2 it is the conjugate of bin n minus that.
template <class Real, bin_form Form>
void mirror_as(const Real* bundle, const std::uint32_t* order, size_t radix, size_t rows, Real edge_gain, Real* bins) {
    const auto row = [&](size_t r) KFFT_LAMBDA { return bundle + order[r] * row_size<Real>; };
    for (size_t r = 0; 2 * r < rows; ++r) {
        // The unused lanes of the mirrored vector land where the next store writes.
        if (2 * r + 1 < rows)
            store_bins_reversed<Real>(bins, radix * (r + 1) + 1 - lanes<Real>,
                                      in_form<Form>(conjugate(load_row(row(rows - 1 - r)))));
        store_first_bins<Real>(bins, radix * r, in_form<Form>(load_row(row(r))), radix / 2 + 1);
    }
    store_one_bin<Form>(bins, 0, *row(0) * edge_gain, Real{0});
    if (radix * rows % 2 == 0)
        store_one_bin<Form>(bins, radix * rows / 2, row(rows / 2)[rows % 2 * (radix / 2)] * edge_gain, Real{0});
}

template <class Real>
void mirror(const Real* bundle, const std::uint32_t* order, size_t radix, size_t rows, Real edge_gain, bin_form form,
            Real* bins) {
    if constexpr (has_masked_stores)
        with_form<Real>(form, [&](auto fixed) KFFT_LAMBDA {
            mirror_as<Real, decltype(fixed)::value>(bundle, order, radix, rows, edge_gain, bins);
        });
}

template <class Real>
void fold(const Real* bins, size_t half, const Real* twiddles, Real* pairs) {
    const Real scale = 1 / static_cast<Real>(half);
    for (size_t k = 0; 2 * k < half; k += lanes<Real>, twiddles += row_size<Real>) {
        const size_t mirror = half - k - (lanes<Real> - 1);
        const mirror_pair<Real> result =
            mirror_butterfly<Real>(load_interleaved(bins + 2 * k), reversed(load_interleaved(bins + 2 * mirror)),
                                   conjugate(load_row(twiddles)));
        store_interleaved(pairs + 2 * k, result.high * scale);
        store_interleaved_reversed(pairs + 2 * mirror, result.low * scale);
    }
    if (half % 2 == 0) {
        pairs[half] = bins[half] * scale;
        pairs[half + 1] = -bins[half + 1] * scale;
    }
    pairs[0] = (bins[0] + bins[2 * half]) * scale / 2;
    pairs[1] = (bins[0] - bins[2 * half]) * scale / 2;
}

}  // namespace kfft::simd::KFFT_TARGET
