// Moves columns of a matrix into bundles and back. kernel_set.hpp says what each kernel does.
#pragma once

#include "kernels/simd/complex_vector.hpp"

namespace kfft::simd::KFFT_TARGET {

/// Each row of a tile lies on another page, where the CPU's own prefetcher does not follow.
inline constexpr size_t rows_ahead = 16;

template <class Real>
KFFT_INLINE void prefetch(const Real* first, size_t count) {
    constexpr size_t line = 64 / sizeof(Real);
    for (size_t i = 0; i < count; i += line)
        __builtin_prefetch(first + i, 0, 2);
    __builtin_prefetch(first + count - 1, 0, 2);
}

/// Calls whole(row, column) for each full vector of a tile's row, and rest(row, column, count) for what remains.
template <class Real, class Whole, class Rest>
KFFT_INLINE void across_tile(const tile<Real>& shape, size_t row_index, Whole whole, Rest rest) {
    Real* row = shape.bundles + row_index * row_size<Real>;
    size_t column = 0;
    for (; column + lanes<Real> <= shape.columns; column += lanes<Real>, row += shape.bundle_stride)
        whole(row, column);
    if (column < shape.columns)
        rest(row, column, shape.columns - column);
}

template <class Real>
void gather(const Real* matrix, size_t stride, const tile<Real>& target) {
    const tile<Real> to = target;
    for (size_t r = 0; r < to.rows; ++r, matrix += stride) {
        if (r + rows_ahead < to.rows)
            prefetch(matrix + rows_ahead * stride, 2 * to.columns);
        across_tile(
            to, r, [&](Real* row, size_t column) KFFT_LAMBDA { store_row(row, load_interleaved(matrix + 2 * column)); },
            [&](Real* row, size_t column, size_t count) KFFT_LAMBDA {
                store_row(row, cvec<Real>{});
                for (size_t i = 0; i < count; ++i) {
                    row[i] = matrix[2 * (column + i)];
                    row[lanes<Real> + i] = matrix[2 * (column + i) + 1];
                }
            });
    }
}

template <class Real>
void scatter(const tile<Real>& source, const std::uint32_t* order, Real scale, Real* matrix, size_t stride) {
    const tile<Real> from = source;
    for (size_t r = 0; r < from.rows; ++r, matrix += stride) {
        if (r + rows_ahead < from.rows)
            prefetch(matrix + rows_ahead * stride, 2 * from.columns);
        across_tile(
            from, order[r],
            [&](const Real* row, size_t column)
                KFFT_LAMBDA { store_interleaved(matrix + 2 * column, load_row(row) * scale); },
            [&](const Real* row, size_t column, size_t count) KFFT_LAMBDA {
                for (size_t i = 0; i < count; ++i) {
                    matrix[2 * (column + i)] = row[i] * scale;
                    matrix[2 * (column + i) + 1] = row[lanes<Real> + i] * scale;
                }
            });
    }
}

template <class Real>
void scatter_power(const tile<Real>& source, const std::uint32_t* order, Real keep, Real* matrix, size_t stride) {
    const tile<Real> from = source;
    const auto blend = [&](auto fresh, const Real* earlier) KFFT_LAMBDA {
        return keep == 0 ? fresh : load<Real, decltype(fresh)>(earlier) * keep + fresh * (1 - keep);
    };
    for (size_t r = 0; r < from.rows; ++r, matrix += stride) {
        if (r + rows_ahead < from.rows)
            prefetch(matrix + rows_ahead * stride, from.columns);
        across_tile(
            from, order[r],
            [&](const Real* row, size_t column)
                KFFT_LAMBDA { store(matrix + column, blend(power(load_row(row)), matrix + column)); },
            [&](const Real* row, size_t column, size_t count) KFFT_LAMBDA {
                Real fresh[lanes<Real>];
                store(fresh, power(load_row(row)));
                for (size_t i = 0; i < count; ++i)
                    matrix[column + i] = blend(fresh[i], matrix + column + i);
            });
    }
}

template <class Real>
void twist(const Real* bundle, size_t rows, const std::uint32_t* order, const Real* lane_twiddles,
           const Real* row_twiddles, Real* bundles, size_t bundle_stride) {
    constexpr size_t width = lanes<Real>;
    for (size_t next = 0; next < rows; next += width, bundles += bundle_stride) {
        if (next + width < rows)
            prefetch(bundles + bundle_stride, width * row_size<Real>);
        const size_t first = pulled_back(next, width, rows);
        cvec<Real> values[width];
        unroll<width>([&](auto lane) KFFT_LAMBDA {
            const size_t r = first + lane;
            const cvec<Real> twiddle =
                times(load_row(lane_twiddles + r * row_size<Real>), row_twiddles[2 * r], row_twiddles[2 * r + 1]);
            values[lane] = load_row(bundle + order[r] * row_size<Real>) * twiddle;
        });
        store_as_rows(bundles, [&](size_t lane) KFFT_LAMBDA { return values[lane]; });
    }
}

}  // namespace kfft::simd::KFFT_TARGET
