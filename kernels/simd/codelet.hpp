// The forward transform of a length known at compile time, in registers. One recursion gives every radix.
#pragma once

#include "kernels/simd/complex_vector.hpp"

namespace kfft::simd::KFFT_TARGET {

struct root {
    long double re;
    long double im;
};

/// e^(-2πi·k/n), by the exponential's series.
constexpr root root_of_unity(size_t k, size_t n) {
    const long double turns = static_cast<long double>(k % n) / static_cast<long double>(n);
    const long double angle = -6.283185307179586476925286766559005768L * (turns > 0.5L ? turns - 1 : turns);
    root sum{1, 0};
    root term{1, 0};
    for (int order = 1; order < 40; ++order) {
        term = {-term.im * angle / order, term.re * angle / order};
        sum = {sum.re + term.re, sum.im + term.im};
    }
    return sum;
}

constexpr size_t smallest_factor(size_t n) {
    size_t factor = 2;
    while (n % factor != 0)
        ++factor;
    return factor;
}

/// The highest power of n's smallest factor that divides n.
constexpr size_t first_prime_power(size_t n) {
    const size_t prime = smallest_factor(n);
    size_t result = prime;
    while (n % (result * prime) == 0)
        result *= prime;
    return result;
}

/// The number below a × b that leaves the given remainders by a and by b.
constexpr size_t from_remainders(size_t by_a, size_t a, size_t by_b, size_t b) {
    while (by_b % a != by_a)
        by_b += b;
    return by_b;
}

/// Reads in(0) … in(N - 1), all before the first call of out(k, value), so the two may share memory. The indices of
/// the inputs are compile-time constants.
template <class Real, size_t N, class In, class Out>
KFFT_INLINE void codelet(In in, Out out);

/// Gives a ± b·e^(-2πi·K/N) as outputs K and K + N / 2. With the cosine factored out it is six fused operations.
template <size_t K, size_t N, class Real, size_t Lanes, class Out>
KFFT_INLINE void butterfly(cvec<Real, Lanes> a, cvec<Real, Lanes> b, Out out) {
    using complex = cvec<Real, Lanes>;
    if constexpr (K == 0) {
        out(K, a + b);
        out(K + N / 2, a - b);
    } else if constexpr (4 * K == N) {
        out(K, complex{a.re + b.im, a.im - b.re});
        out(K + N / 2, complex{a.re - b.im, a.im + b.re});
    } else {
        constexpr root w = root_of_unity(K, N);
        constexpr auto cosine = static_cast<Real>(w.re);
        constexpr auto tangent = static_cast<Real>(w.im / w.re);
        const complex turned{b.re - b.im * tangent, b.im + b.re * tangent};
        out(K, a + turned * cosine);
        out(K + N / 2, a - turned * cosine);
    }
}

/// Pairs inputs j and N - j, whose roots are conjugate, and so outputs k and N - k.
template <class Real, size_t N, class In, class Out>
KFFT_INLINE void odd_prime_codelet(In in, Out out) {
    using complex = decltype(in(fixed_index<0>));
    constexpr size_t pairs = N / 2;
    const complex first = in(fixed_index<0>);
    complex sums[pairs];
    complex differences[pairs];
    complex total = first;
    unroll<pairs>([&](auto j) KFFT_LAMBDA {
        const complex a = in(fixed_index<j() + 1>);
        const complex b = in(fixed_index<N - 1 - j()>);
        sums[j] = a + b;
        differences[j] = a - b;
        total = total + sums[j];
    });
    out(0, total);
    unroll<pairs>([&](auto pair) KFFT_LAMBDA {
        constexpr size_t k = decltype(pair)::value + 1;
        // The first sine is factored out of the odd part, so that applying it fuses with the final sums.
        constexpr long double first_sine = root_of_unity(k, N).im;
        complex even = first;
        complex odd = differences[0];
        unroll<pairs>([&](auto j) KFFT_LAMBDA {
            constexpr root w = root_of_unity((decltype(j)::value + 1) * k, N);
            even = even + sums[j] * static_cast<Real>(w.re);
            if constexpr (decltype(j)::value > 0)
                odd = odd + differences[j] * static_cast<Real>(w.im / first_sine);
        });
        odd = odd * static_cast<Real>(first_sine);
        out(k, complex{even.re - odd.im, even.im + odd.re});
        out(N - k, complex{even.re + odd.im, even.im - odd.re});
    });
}

/// Good and Thomas: with coprime factors, reindexing takes the place of all twiddles.
template <class Real, size_t A, size_t B, class In, class Out>
KFFT_INLINE void coprime_codelet(In in, Out out) {
    using complex = decltype(in(fixed_index<0>));
    complex parts[B][A];
    unroll<B>([&](auto b) KFFT_LAMBDA {
        codelet<Real, A>(
            [&](auto a)
                KFFT_LAMBDA { return in(fixed_index<(decltype(a)::value * B + decltype(b)::value * A) % (A * B)>); },
            [&](size_t k, complex value) KFFT_LAMBDA { parts[b][k] = value; });
    });
    constexpr size_t one_by_a = from_remainders(1, A, 0, B);
    constexpr size_t one_by_b = from_remainders(0, A, 1, B);
    unroll<A>([&](auto a) KFFT_LAMBDA {
        codelet<Real, B>([&](size_t b) KFFT_LAMBDA { return parts[b][a]; },
                         [&](size_t k, complex value)
                             KFFT_LAMBDA { out((a * one_by_a + k * one_by_b) % (A * B), value); });
    });
}

/// The last step of Cooley and Tukey: outputs K, K + Rest … from output K of each of the Prime parts.
template <class Real, size_t Prime, size_t Rest, size_t K, class Part, class Out>
KFFT_INLINE void combine_parts(Part part, Out out) {
    if constexpr (Prime == 2) {
        butterfly<K, 2 * Rest>(part(0), part(1), out);
    } else {
        using complex = decltype(part(0));
        complex turned[Prime];
        unroll<Prime>([&](auto p) KFFT_LAMBDA {
            constexpr root w = root_of_unity(decltype(p)::value * K, Prime * Rest);
            turned[p] = p * K == 0 ? part(p) : times(part(p), static_cast<Real>(w.re), static_cast<Real>(w.im));
        });
        codelet<Real, Prime>([&](size_t p) KFFT_LAMBDA { return turned[p]; },
                             [&](size_t j, complex value) KFFT_LAMBDA { out(K + j * Rest, value); });
    }
}

/// Cooley and Tukey, by decimation in time.
template <class Real, size_t Prime, size_t Rest, class In, class Out>
KFFT_INLINE void prime_power_codelet(In in, Out out) {
    using complex = decltype(in(fixed_index<0>));
    complex parts[Prime][Rest];
    unroll<Prime>([&](auto p) KFFT_LAMBDA {
        codelet<Real, Rest>(
            [&](auto j) KFFT_LAMBDA { return in(fixed_index<decltype(j)::value * Prime + decltype(p)::value>); },
            [&](size_t k, complex value) KFFT_LAMBDA { parts[p][k] = value; });
    });
    unroll<Rest>([&](auto k) KFFT_LAMBDA {
        combine_parts<Real, Prime, Rest, decltype(k)::value>([&](size_t p) KFFT_LAMBDA { return parts[p][k]; }, out);
    });
}

template <class Real, size_t N, class In, class Out>
KFFT_INLINE void codelet(In in, Out out) {
    if constexpr (N == 1)
        out(0, in(fixed_index<0>));
    else if constexpr (N == 2)
        butterfly<0, 2>(in(fixed_index<0>), in(fixed_index<1>), out);
    else if constexpr (smallest_factor(N) == N)
        odd_prime_codelet<Real, N>(in, out);
    else if constexpr (first_prime_power(N) == N)
        prime_power_codelet<Real, smallest_factor(N), N / smallest_factor(N)>(in, out);
    else
        coprime_codelet<Real, first_prime_power(N), N / first_prime_power(N)>(in, out);
}

}  // namespace kfft::simd::KFFT_TARGET
