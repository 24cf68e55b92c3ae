// The codelet for real input, which skips the half of the work that conjugate symmetry repeats.
#pragma once

#include "kernels/simd/codelet.hpp"

namespace kfft::simd::KFFT_TARGET {

/// Reads the real vectors in(0) … in(N - 1) and calls out(k, value) for k up to N / 2.
template <class Real, size_t N, class In, class Out>
KFFT_INLINE void real_codelet(In in, Out out);

template <class Real, size_t N, class In, class Out>
KFFT_INLINE void real_odd_prime_codelet(In in, Out out) {
    using real = decltype(in(0));
    using complex = cvec<Real, sizeof(real) / sizeof(Real)>;
    constexpr size_t pairs = N / 2;
    const real first = in(0);
    // The sum and the difference of inputs j and N - j, which meet only cosines and only sines.
    complex folded[pairs];
    real total = first;
    unroll<pairs>([&](auto j) KFFT_LAMBDA {
        const real a = in(j + 1);
        const real b = in(N - 1 - j);
        folded[j] = {a + b, a - b};
        total += folded[j].re;
    });
    out(0, complex{total, real{}});
    unroll<pairs>([&](auto k) KFFT_LAMBDA {
        complex sum{first, -real{}};  // Adding to -0 costs nothing.
        unroll<pairs>([&](auto j) KFFT_LAMBDA {
            constexpr root w = root_of_unity((decltype(j)::value + 1) * (decltype(k)::value + 1), N);
            sum = sum + complex{folded[j].re * static_cast<Real>(w.re), folded[j].im * static_cast<Real>(w.im)};
        });
        out(k + 1, sum);
    });
}

template <class Real, size_t Prime, size_t Rest, class In, class Out>
KFFT_INLINE void real_composite_codelet(In in, Out out) {
    using real = decltype(in(0));
    using complex = cvec<Real, sizeof(real) / sizeof(Real)>;
    constexpr size_t n = Prime * Rest;
    complex parts[Prime][Rest / 2 + 1];
    unroll<Prime>([&](auto p) KFFT_LAMBDA {
        real_codelet<Real, Rest>([&](size_t j) KFFT_LAMBDA { return in(j * Prime + p); },
                                 [&](size_t k, complex value) KFFT_LAMBDA { parts[p][k] = value; });
    });
    real_codelet<Real, Prime>([&](size_t p) KFFT_LAMBDA { return parts[p][0].re; },
                              [&](size_t j, complex value) KFFT_LAMBDA { out(j * Rest, value); });
    // Prime is the smallest factor, so an even Rest means that it is 2.
    if constexpr (Rest % 2 == 0)
        out(Rest / 2, complex{parts[0][Rest / 2].re, -parts[1][Rest / 2].re});
    unroll<(Rest - 1) / 2>([&](auto column) KFFT_LAMBDA {
        constexpr size_t k = decltype(column)::value + 1;
        combine_parts<Real, Prime, Rest, k>([&](size_t p) KFFT_LAMBDA { return parts[p][k]; },
                                            [&](size_t index, complex value) KFFT_LAMBDA {
                                                if (2 * index <= n)
                                                    out(index, value);
                                                else
                                                    out(n - index, conjugate(value));
                                            });
    });
}

template <class Real, size_t N, class In, class Out>
KFFT_INLINE void real_codelet(In in, Out out) {
    if constexpr (N == 2) {
        using real = decltype(in(0));
        using complex = cvec<Real, sizeof(real) / sizeof(Real)>;
        const real a = in(0);
        const real b = in(1);
        out(0, complex{a + b, real{}});
        out(1, complex{a - b, real{}});
    } else if constexpr (smallest_factor(N) == N) {
        real_odd_prime_codelet<Real, N>(in, out);
    } else {
        real_composite_codelet<Real, smallest_factor(N), N / smallest_factor(N)>(in, out);
    }
}

}  // namespace kfft::simd::KFFT_TARGET
