// Real lines with an odd factor that has no codelet. line_kernels.hpp says what each kernel does.
#pragma once

#include "kernels/simd/real_rows.hpp"

namespace kfft::simd::KFFT_TARGET {

template <class Real>
constexpr size_t in_whole_vectors(size_t count) {
    return (count + lanes<Real> - 1) / lanes<Real> * lanes<Real>;
}

template <class Real>
void fold_rows(const Real* samples, const Real* weights, size_t rows, size_t columns, Real* weighted, Real* folded) {
    if (weights != nullptr || columns < lanes<Real>) {
        // The copy also lets a short row's vector read on into what follows it.
        const size_t n = rows * columns;
        store(weighted + n, vec<Real>{});
        for (size_t next = 0; next < n; next += lanes<Real>) {
            const size_t i = pulled_back(next, lanes<Real>, n);
            store(weighted + i, weights != nullptr ? load(samples + i) * load(weights + i) : load(samples + i));
        }
        samples = weighted;
    }
    const size_t stride = in_whole_vectors<Real>(columns);
    for (size_t next = 0; next < columns; next += lanes<Real>) {
        const size_t column = pulled_back(next, lanes<Real>, columns);
        store(folded + column, load(samples + column));
        for (size_t j = 1; 2 * j < rows; ++j) {
            const vec<Real> a = load(samples + j * columns + column);
            const vec<Real> b = load(samples + (rows - j) * columns + column);
            store(folded + (2 * j - 1) * stride + column, a + b);
            store(folded + 2 * j * stride + column, a - b);
        }
    }
}

/// Several columns at once share the loads of the roots, and keep more multiplications in flight.
template <class Real, size_t Count>
KFFT_INLINE void sum_columns(const Real* folded, size_t stride, size_t pairs, const Real* roots, const Real* twiddles,
                             Real* bundle) {
    // One long running sum would round several times as much as short ones that are then added.
    constexpr size_t longest_run = 8;
    cvec<Real> totals[Count];
    unroll<Count>([&](auto c) KFFT_LAMBDA { totals[c] = {folded[c] - vec<Real>{}, vec<Real>{}}; });
    const Real* terms = folded + stride;
    const auto add_run = [&](cvec<Real>* sums, size_t left) KFFT_LAMBDA {
        const size_t run = opaque(left < longest_run ? left : longest_run);
        for (size_t j = 0; j < run; ++j, roots += row_size<Real>, terms += 2 * stride) {
            const cvec<Real> factors{in_register(load(roots)), in_register(load(roots + lanes<Real>))};
            unroll<Count>([&](auto c) KFFT_LAMBDA {
                sums[c] = sums[c] + cvec<Real>{factors.re * terms[c], factors.im * terms[stride + c]};
            });
        }
    };
    add_run(totals, pairs);
    for (size_t done = longest_run; done < pairs; done += longest_run) {
        cvec<Real> sums[Count]{};
        add_run(sums, pairs - done);
        unroll<Count>([&](auto c) KFFT_LAMBDA { totals[c] = totals[c] + sums[c]; });
    }
    unroll<Count>([&](auto c) KFFT_LAMBDA {
        store_row(bundle + c * row_size<Real>, totals[c] * load_row(twiddles + c * row_size<Real>));
    });
}

template <class Real>
void sum_rows(const Real* folded, size_t rows, size_t columns, const Real* roots, const Real* twiddles, Real* bundle) {
    size_t column = 0;
    const auto take = [&](auto count) KFFT_LAMBDA {
        for (; column + count <= columns; column += count)
            sum_columns<Real, decltype(count)::value>(folded + column, in_whole_vectors<Real>(columns), rows / 2, roots,
                                                      twiddles + column * row_size<Real>,
                                                      bundle + column * row_size<Real>);
    };
    take(fixed_index<4>);
    take(fixed_index<1>);
}

template <class Real>
void transform_by_sums(Real* bundle, size_t rows, const Real* roots, Real* out) {
    const size_t pairs = rows / 2;
    const auto row = [](Real* first, size_t index) KFFT_LAMBDA { return first + index * row_size<Real>; };
    cvec<Real> total = load_row(bundle);
    for (size_t j = 1; j <= pairs; ++j) {
        const cvec<Real> a = load_row(row(bundle, j));
        const cvec<Real> b = load_row(row(bundle, rows - j));
        store_row(row(bundle, j), a + b);
        store_row(row(bundle, rows - j), a - b);
        total = total + (a + b);
    }
    store_row(out, total);
    // Two outputs at once share the loads. Where the last has no partner, its own mirror image is one.
    for (size_t k = 1; k <= pairs; k += 2, roots += 4 * pairs) {
        cvec<Real> cosines[2]{load_row(bundle), load_row(bundle)};
        cvec<Real> sines[2]{};
        for (size_t j = 0; j < pairs; ++j) {
            const auto held = [&](size_t index) KFFT_LAMBDA {
                const cvec<Real> value = load_row(row(bundle, index));
                return cvec<Real>{in_register(value.re), in_register(value.im)};
            };
            const cvec<Real> sum = held(j + 1);
            const cvec<Real> difference = held(rows - 1 - j);
            unroll<2>([&](auto next) KFFT_LAMBDA {
                cosines[next] = cosines[next] + sum * roots[2 * (next * pairs + j)];
                sines[next] = sines[next] + difference * roots[2 * (next * pairs + j) + 1];
            });
        }
        unroll<2>([&](auto next) KFFT_LAMBDA {
            const cvec<Real> turned{-sines[next].im, sines[next].re};
            store_row(row(out, k + next), cosines[next] + turned);
            store_row(row(out, rows - k - next), cosines[next] - turned);
        });
    }
}

template <class Real>
void mirror_rows(const Real* bundle, const std::uint32_t* order, size_t rows, size_t columns, size_t first,
                 Real edge_gain, bin_form form, Real* bins) {
    const auto output = [&](size_t r) KFFT_LAMBDA { return load_row(bundle + order[r] * row_size<Real>); };
    with_form<Real>(form, [&](auto fixed) KFFT_LAMBDA {
        constexpr bin_form as = decltype(fixed)::value;
        constexpr size_t size = bin_size<as>;
        for (size_t r = 0; r < columns / 2; ++r) {
            store_row_bins<as, false>(bins + size * (rows * r + first), output(r));
            store_row_bins<as, true>(bins + size * (rows * (r + 1) - first - (lanes<Real> - 1)),
                                     output(columns - 1 - r));
        }
        if (columns % 2 != 0) {
            Real* last = bins + size * (rows * (columns / 2) + first);
            if (lanes<Real> <= rows / 2 + 1) {
                store_row_bins<as, false>(last, output(columns / 2));
            } else {
                Real whole[size * lanes<Real>];
                store_row_bins<as, false>(whole + 0, output(columns / 2));
                __builtin_memcpy(last, whole, size * (rows / 2 + 1) * sizeof(Real));
            }
        }
        if (first == 0)
            mend_edges<as>(rows * columns, edge_gain, bins);
    });
}

}  // namespace kfft::simd::KFFT_TARGET
