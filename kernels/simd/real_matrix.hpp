// Longer real lines, as a matrix that is one vector wide. line_kernels.hpp says what each kernel does.
#pragma once

#include "kernels/simd/line_kernels.hpp"
#include "kernels/simd/real_codelet.hpp"
#include "kernels/simd/real_rows.hpp"

namespace kfft::simd::KFFT_TARGET {

template <size_t Radix, bool Weighted>
void first_pass_as(const float* samples, const float* weights, const float* twiddles, size_t span, float* bundles,
                   size_t bundle_stride) {
    for (size_t i = 0; i < span; ++i, twiddles += Radix) {
        const size_t stride = opaque(span * lanes<float>);
        const size_t row_stride = opaque(bundle_stride);
        const float* source = opaque(samples + i * lanes<float>);
        const float* factors = Weighted ? opaque(weights + i * lanes<float>) : nullptr;
        float* rows = opaque(bundles + i * row_size<float>);
        real_codelet<float, Radix>(
            [&](size_t j) KFFT_LAMBDA {
                if constexpr (Weighted)
                    return load(source + j * stride) * load(factors + j * stride);
                else
                    return in_register(load(source + j * stride));
            },
            [&](size_t k, cvec<float> value) KFFT_LAMBDA {
                if (2 * k == Radix)
                    value = {value.re * twiddles[2 * k - 2], value.re * twiddles[2 * k - 1]};
                else if (k != 0)
                    value = times(value, twiddles[2 * k - 2], twiddles[2 * k - 1]);
                store_row(rows + k * row_stride, value);
            });
    }
}

template <size_t Radix>
void first_pass(const float* samples, const float* weights, const float* twiddles, size_t span, float* bundles,
                size_t bundle_stride) {
    const auto pass = weights != nullptr ? first_pass_as<Radix, true> : first_pass_as<Radix, false>;
    pass(samples, weights, twiddles, span, bundles, bundle_stride);
}

template <size_t Lanes, bin_form Form, bool FetchesAhead, bool Periodic>
[[gnu::noinline]] void finish_as(const transformed_columns& source, float edge_gain, float* bins) {
    const transformed_columns from = source;
    const size_t kept = from.rows / 2;
    const float* twiddles = from.twiddles;
    const float* period_twiddles = from.period_twiddles;
    for (size_t next = 0; next < kept; next += Lanes, twiddles += Lanes * row_size<float>) {
        if (Periodic && twiddles == from.twiddles + from.period * row_size<float>) {
            twiddles = from.twiddles;
            period_twiddles += row_size<float>;
        }
        const size_t first = pulled_back(next, Lanes, kept);
        const std::uint32_t* places = opaque(from.places + 2 * first);
        transposer<float, Lanes, Lanes> rows;
        rows.take([&](size_t lane) KFFT_LAMBDA {
            const size_t k = row_in_lane<float, Lanes>(lane);
            const float* factors = twiddles + k * row_size<float>;
            cvec<float> twiddle{in_register(load(factors)), in_register(load(factors + Lanes))};
            if constexpr (Periodic)
                twiddle = twiddle * load_row(period_twiddles);
            return cvec<float>{in_register(load(from.bundles + places[2 * k])),
                               in_register(load(from.bundles + places[2 * k + 1]))} *
                   twiddle;
        });
        finish_rows<Form, Lanes, Lanes>(
            [&](auto column) KFFT_LAMBDA {
                // The next group's rows lie far apart, and nothing else could run while it waited for them.
                if constexpr (FetchesAhead) {
                    const float* ahead = from.bundles + (places[2 * (Lanes + column)] & ~Lanes);
                    __builtin_prefetch(ahead);
                    if constexpr (row_size<float> * sizeof(float) > 64)
                        __builtin_prefetch(ahead + Lanes);
                }
                return rows.template column<decltype(column)::value>();
            },
            opaque(bins + bin_size<Form> * first), opaque(bins + bin_size<Form> * (from.rows - first - (Lanes - 1))),
            opaque(bin_size<Form> * from.rows));
    }
    float sums[Lanes];
    sum_middle_row<Lanes>(from.bundles + from.places[2 * kept], sums);
    store_middle_bins<Form, Lanes>(sums, from.rows, bins);
    mend_edges<Form>(from.rows * Lanes, edge_gain, bins);
}

template <size_t Lanes>
void finish(const transformed_columns& from, float edge_gain, bin_form form, float* bins) {
    with_form<float>(form, [&](auto fixed) KFFT_LAMBDA {
        constexpr bin_form as = decltype(fixed)::value;
        constexpr size_t longest_cached_line = 2048;
        if (from.period != 0)
            finish_as<Lanes, as, true, true>(from, edge_gain, bins);
        else if (from.rows * Lanes > longest_cached_line)
            finish_as<Lanes, as, true, false>(from, edge_gain, bins);
        else
            finish_as<Lanes, as, false, false>(from, edge_gain, bins);
    });
}

}  // namespace kfft::simd::KFFT_TARGET
