// A video frame's way into the transform and out of its last pass. frame_kernels.hpp says what each kernel does.
#pragma once

#include "kernels/simd/bytes.hpp"
#include "kernels/simd/frame_kernels.hpp"
#include "kernels/simd/logarithm.hpp"
#include "kernels/simd/tiles.hpp"

namespace kfft::simd::KFFT_TARGET {

inline row_sums sum_bytes(const std::uint8_t* bytes, const float* weights, size_t count, float origin) {
    constexpr size_t chains = 4;
    vec<float> weighted[chains]{};
    vec<float> plain[chains]{};
    size_t i = 0;
    for (; i + chains * lanes<float> <= count; i += chains * lanes<float>)
        unroll<chains>([&](auto chain) KFFT_LAMBDA {
            const size_t at = i + chain * lanes<float>;
            if (chain == 0)
                fetch_beyond(bytes + at, 4096);
            const vec<float> value = load_bytes(bytes + at) - origin;
            weighted[chain] += value * load(weights + at);
            plain[chain] += value;
        });
    float parts[2][lanes<float>];
    store(parts[0], weighted[0] + weighted[1] + (weighted[2] + weighted[3]));
    store(parts[1], plain[0] + plain[1] + (plain[2] + plain[3]));
    double weighted_total = 0;
    float plain_total = 0;
    for (size_t lane = 0; lane < lanes<float>; ++lane) {
        weighted_total += parts[0][lane];
        plain_total += parts[1][lane];
    }
    for (; i < count; ++i) {
        const float value = static_cast<float>(bytes[i]) - origin;
        weighted_total += value * weights[i];
        plain_total += value;
    }
    return {static_cast<float>(weighted_total), plain_total};
}

inline void read_bytes(const std::uint8_t* bytes, size_t count, float origin, float gain, float* values) {
    size_t i = 0;
    for (; i + 64 <= count; i += 64) {
        fetch_beyond(bytes + i, 4096);
        for (size_t at = i; at < i + 64; at += lanes<float>)
            store(values + at, (load_bytes(bytes + at) - origin) * gain);
    }
    for (; i + lanes<float> <= count; i += lanes<float>)
        store(values + i, (load_bytes(bytes + i) - origin) * gain);
    for (; i < count; ++i)
        values[i] = (static_cast<float>(bytes[i]) - origin) * gain;
}

/// Calls body(bins, column) for each vector of a row of the half plane that starts before the column `end`.
template <class Body>
KFFT_INLINE void across_row(const spectrum_tile& from, size_t row, size_t end, Body body) {
    const float* bins = from.bins.bundles + from.order[row] * row_size<float>;
    if (end > from.first_column + from.bins.columns)
        end = from.first_column + from.bins.columns;
    for (size_t column = from.first_column; column < end; column += lanes<float>, bins += from.bins.bundle_stride)
        body(load_row(bins), column);
}

KFFT_INLINE void fetch_next_tile(const spectrum_tile& from, size_t row) {
    const float* first = from.next + row * from.next_stride;
    for (size_t column = 0; column < from.next_columns; column += 8)
        __builtin_prefetch(first + 2 * column, 0, 2);
}

/// Each value becomes scale × log2(value) + offset, with the logarithm good to 3e-5, which suffices for a colour. The
/// vectors go step by step together, as the chain of each is too long for the CPU to look past.
template <size_t Count>
KFFT_INLINE void take_rough_log2(vec<float> (&values)[Count], float scale, float offset) {
    // A float's bits, as a number, are its logarithm but for log2(m) - (m - 1). This is a minimax fit of that.
    constexpr float fit[] = {0.0448713722F, -0.416547899F, 1.6311054F, -3.55073521F, 4.09167373F, -1.80035487F};
    vec<float> mantissas[Count];
    vec<float> sums[Count];
    unroll<Count>([&](auto i) KFFT_LAMBDA {
        const auto bits = __builtin_bit_cast(ints, values[i]);
        mantissas[i] = __builtin_bit_cast(vec<float>, (bits & 0x007fffff) | 0x3f800000);
        values[i] = converted<float>(bits);
        sums[i] = fit[0] * scale - vec<float>{};
    });
    unroll<5 * Count>([&](auto step) KFFT_LAMBDA {
        constexpr size_t term = decltype(step)::value / Count + 1;
        const float factor = term < 5 ? fit[term] * scale : (fit[term] - 127) * scale + offset;
        sums[step % Count] = sums[step % Count] * mantissas[step % Count] + factor;
    });
    unroll<Count>([&](auto i) KFFT_LAMBDA { values[i] = values[i] * (scale * 0x1p-23F) + sums[i]; });
}

inline void tile_to_steps(const spectrum_tile& source, step_scale scale, std::uint8_t* steps, size_t stride) {
    const spectrum_tile from = source;
    constexpr float per_doubling = 3.01029995664F;
    const float offset = 0.5F - scale.low * scale.gain;
    const float floor_place = offset - 200 * scale.gain;
    const float lowest = floor_place > 0 ? (floor_place < 255 ? floor_place : 255) : 0;
    constexpr size_t at_once = 4;
    for (size_t top = 0; top < from.bins.rows; top += at_once) {
        const float* bins[at_once];
        std::uint8_t* targets[at_once];
        unroll<at_once>([&](auto i) KFFT_LAMBDA {
            const size_t row = top + i < from.bins.rows ? top + i : top;
            bins[i] = from.bins.bundles + from.order[row] * row_size<float>;
            targets[i] = steps + row * stride + from.first_column;
            fetch_beyond(targets[i], rows_ahead * stride);
            fetch_next_tile(from, row);
        });
        for (size_t column = 0, at = 0; column < from.bins.columns;
             column += lanes<float>, at += from.bins.bundle_stride) {
            vec<float> levels[at_once];
            unroll<at_once>([&](auto i) KFFT_LAMBDA { levels[i] = power(load_row(bins[i] + at)); });
            take_rough_log2(levels, per_doubling * scale.gain, offset);
            unroll<at_once>([&](auto i) KFFT_LAMBDA {
                const vec<float> place = at_most(at_least(levels[i], lowest), 255);
                store_narrowed<std::uint8_t>(targets[i] + column, converted<std::int32_t>(place));
            });
        }
    }
}

inline void tile_to_folded_power(const spectrum_tile& source, float* folded, size_t stride) {
    const spectrum_tile from = source;
    const size_t height = from.bins.rows;
    for (size_t row = 0; row <= height / 2; ++row, folded += stride) {
        if (row + rows_ahead <= height / 2)
            prefetch(folded + rows_ahead * stride + from.first_column, from.bins.columns);
        fetch_next_tile(from, row);
        fetch_next_tile(from, height - 1 - row);
        const float* mirrored = from.bins.bundles + from.order[row == 0 ? 0 : height - row] * row_size<float>;
        across_row(from, row, stride, [&](cvec<float> bins, size_t column) KFFT_LAMBDA {
            store(folded + column, power(bins) + power(load_row(mirrored)));
            mirrored += from.bins.bundle_stride;
        });
    }
}

inline void tile_to_decibels(const spectrum_tile& source, const centred_plane& target) {
    const spectrum_tile from = source;
    const centred_plane to = target;
    const size_t half = to.width / 2;
    const size_t right_end = to.width - half;
    const auto middle_of = [&](size_t row) KFFT_LAMBDA {
        return to.first + static_cast<std::ptrdiff_t>(row < to.height ? row : row - to.height) * to.stride + half;
    };
    const auto right_of = [&](size_t row) KFFT_LAMBDA { return middle_of(to.height / 2 + row); };
    const auto left_of = [&](size_t row) KFFT_LAMBDA { return middle_of(to.height / 2 + to.height - row); };
    const bool is_inside = from.first_column + from.bins.columns <= right_end;
    for (size_t row = 0; row < to.height; ++row) {
        if (is_inside && row + rows_ahead < to.height) {
            prefetch(right_of(row + rows_ahead) + from.first_column, from.bins.columns);
            prefetch(left_of(row + rows_ahead) + 1 - (from.first_column + from.bins.columns), from.bins.columns);
        }
        float* right = right_of(row);
        float* left = left_of(row);
        across_row(from, row, half + 1, [&](cvec<float> bins, size_t column) KFFT_LAMBDA {
            const vec<float> levels = decibels(power(bins));
            if (column > 0 && column + lanes<float> <= right_end) {
                store(right + column, levels);
                return store(left + 1 - (column + lanes<float>), reversed<float>(levels));
            }
            float each[lanes<float>];
            store(each, levels);
            for (size_t at = column; at < column + lanes<float> && at <= half; ++at) {
                if (at < right_end)
                    right[at] = each[at - column];
                if (at > 0)
                    *(left - at) = each[at - column];
            }
        });
    }
}

/// Good to 5e-6. It starts from the bits, which are a rough logarithm, and takes two of Newton's steps.
KFFT_INLINE vec<float> inverse_root(vec<float> value) {
    auto root = __builtin_bit_cast(vec<float>, 0x5f375a86 - (__builtin_bit_cast(ints, value) >> 1));
    unroll<2>([&](auto) KFFT_LAMBDA { root *= 1.5F - value * root * root * 0.5F; });
    return root;
}

inline void tile_to_cross_power(const spectrum_tile& source, const correlated_bins& target) {
    const spectrum_tile from = source;
    const correlated_bins to = target;
    constexpr float least_power = 1e-36F;
    float* earlier = to.earlier + 2 * from.first_column * to.rows;
    for (size_t row = 0; row < to.rows; ++row) {
        float* pairs = to.cross_power + row * to.stride;
        const float row_weight = to.row_weights[row];
        across_row(from, to.source_rows[row], to.columns, [&](cvec<float> bins, size_t column) KFFT_LAMBDA {
            const vec<float> scale = inverse_root(at_least(power(bins), least_power));
            const cvec<float> unit{bins.re * scale, bins.im * scale};
            const cvec<float> product = unit * conjugate(load_row(earlier));
            store_row(earlier, unit);
            earlier += row_size<float>;
            const vec<float> weight = load(to.column_weights + column) * row_weight;
            const cvec<float> cross{product.re * weight, product.im * weight};
            if (column + lanes<float> <= to.columns)
                return store_interleaved(pairs + 2 * column, cross);
            float last[row_size<float>];
            store_interleaved(last, cross);
            __builtin_memcpy(pairs + 2 * column, last, 2 * (to.columns - column) * sizeof(float));
        });
    }
}

}  // namespace kfft::simd::KFFT_TARGET
