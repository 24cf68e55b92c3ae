// Loops over complex arrays. kernel_set.hpp says what each kernel does.
#pragma once

#include "kernels/simd/complex_vector.hpp"

namespace kfft::simd::KFFT_TARGET {

template <class Real>
void multiply(complex_array<const Real> in, complex_array<const Real> factors, complex_array<Real> out, size_t count) {
    size_t i = 0;
    for (; i + lanes<Real> <= count; i += lanes<Real>) {
        const cvec<Real> product =
            (in.im != nullptr ? load_split(in, i) : load_interleaved(in.re + 2 * i)) * load_split(factors, i);
        if (out.im != nullptr) {
            store(out.re + i, product.re);
            store(out.im + i, product.im);
        } else {
            store_interleaved(out.re + 2 * i, product);
        }
    }
    for (; i < count; ++i) {
        const Real re = in.im != nullptr ? in.re[i] : in.re[2 * i];
        const Real im = in.im != nullptr ? in.im[i] : in.re[2 * i + 1];
        (out.im != nullptr ? out.re[i] : out.re[2 * i]) = re * factors.re[i] - im * factors.im[i];
        (out.im != nullptr ? out.im[i] : out.re[2 * i + 1]) = re * factors.im[i] + im * factors.re[i];
    }
}

template <class Real>
void multiply_mirrored(complex_array<const Real> in, complex_array<const Real> own, complex_array<const Real> mirrored,
                       Real* out, size_t count) {
    for (size_t next = 0; next < count; next += lanes<Real>) {
        const size_t i = pulled_back(next, lanes<Real>, count);
        const cvec<Real> image = conjugate(reversed(load_split(in, count - i - (lanes<Real> - 1))));
        store_interleaved(out + 2 * i, load_split(in, i) * load_split(own, i) + image * load_split(mirrored, i));
    }
}

template <class Real>
void interleave(complex_array<const Real> in, Real* out, size_t count) {
    for (size_t next = 0; next < count; next += lanes<Real>) {
        const size_t i = pulled_back(next, lanes<Real>, count);
        store_interleaved(out + 2 * i, load_split(in, i));
    }
}

template <class Real>
void reverse(Real* interleaved, size_t count) {
    const Real scale = 1 / static_cast<Real>(count);
    interleaved[0] *= scale;
    interleaved[1] *= scale;
    Real* low = interleaved + 2;
    Real* high = interleaved + 2 * count;
    if constexpr (lanes<Real> != 1) {
        for (; static_cast<size_t>(high - low) >= row_size<Real>; low += lanes<Real>) {
            high -= lanes<Real>;
            const vec<Real> from_low = load(low);
            store(low, reversed<Real, 2>(load(high)) * scale);
            store(high, reversed<Real, 2>(from_low) * scale);
        }
    }
    for (; low < high; low += 2) {
        high -= 2;
        for (size_t part = 0; part < 2; ++part) {
            const Real from_low = low[part];
            low[part] = high[part] * scale;
            high[part] = from_low * scale;
        }
    }
}

}  // namespace kfft::simd::KFFT_TARGET
