// Writes bins as complex numbers or power.
#pragma once

#include "kernels/simd/complex_vector.hpp"

namespace kfft::simd::KFFT_TARGET {

/// Calls body(form) with the form as a compile-time constant. Only float has power.
template <class Real, class Body>
KFFT_INLINE void with_form(bin_form form, Body body) {
    if constexpr (sizeof(Real) == sizeof(float))
        if (form == bin_form::power)
            return body(std::integral_constant<bin_form, bin_form::power>{});
    body(std::integral_constant<bin_form, bin_form::complex>{});
}

template <bin_form Form, class Real>
KFFT_INLINE auto in_form(cvec<Real> bins) {
    if constexpr (Form == bin_form::complex)
        return bins;
    else
        return power(bins);
}

template <class Real>
KFFT_INLINE void store_bins(Real* bins, size_t index, cvec<Real> values) {
    store_interleaved(bins + 2 * index, values);
}

template <class Real>
KFFT_INLINE void store_bins(Real* bins, size_t index, vec<Real> values) {
    store(bins + index, values);
}

template <class Real>
KFFT_INLINE void store_bins_reversed(Real* bins, size_t index, cvec<Real> values) {
    store_interleaved_reversed(bins + 2 * index, values);
}

template <class Real>
KFFT_INLINE void store_bins_reversed(Real* bins, size_t index, vec<Real> values) {
    store(bins + index, reversed<Real>(values));
}

template <bin_form Form, class Real>
KFFT_INLINE void store_one_bin(Real* bins, size_t index, Real re, Real im) {
    if constexpr (Form == bin_form::complex) {
        bins[2 * index] = re;
        bins[2 * index + 1] = im;
    } else {
        const vec<Real> value = in_form<Form>(cvec<Real>{re - vec<Real>{}, im - vec<Real>{}});
        __builtin_memcpy(bins + index, &value, sizeof(Real));
    }
}

/// The count is at least half the lanes.
template <class Real>
KFFT_INLINE void store_first_bins(Real* bins, size_t index, cvec<Real> values, size_t count) {
    constexpr size_t width = lanes<Real>;
    store(bins + 2 * index, shuffle<zip_lane<width, width, 0>>(values.re, values.im));
    store_first<Real>(bins + 2 * index + width, shuffle<zip_lane<width, width, 1>>(values.re, values.im),
                      2 * count - width);
}

template <class Real>
KFFT_INLINE void store_first_bins(Real* bins, size_t index, vec<Real> values, size_t count) {
    store_first<Real>(bins + index, values, count);
}

}  // namespace kfft::simd::KFFT_TARGET
