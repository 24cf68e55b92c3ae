// Transposes a matrix in memory. float_kernels.hpp says what the kernel does.
#pragma once

#include "kernels/simd/transpose.hpp"

namespace kfft::simd::KFFT_TARGET {

/// In squares of the widest vectors that fit. A last square overlaps the one before it.
template <class Real, size_t Side = lanes<Real>>
void transpose_matrix(const Real* in, size_t in_stride, size_t rows, size_t columns, Real* out, size_t out_stride) {
    if constexpr (Side > 1)
        if (rows < Side || columns < Side)
            return transpose_matrix<Real, (Side * sizeof(Real) > 16 ? Side / 2 : 1)>(in, in_stride, rows, columns, out,
                                                                                     out_stride);
    const auto square = [&](size_t row, size_t column) KFFT_LAMBDA {
        const Real* from = in + pulled_back(row, Side, rows) * in_stride + pulled_back(column, Side, columns);
        Real* to = out + pulled_back(column, Side, columns) * out_stride + pulled_back(row, Side, rows);
        vec<Real, Side> values[Side];
        unroll<Side>([&](auto i) KFFT_LAMBDA { values[i] = load<Real, vec<Real, Side>>(from + i * in_stride); });
        transpose<Real, Side>(values,
                              [&](size_t i, vec<Real, Side> value) KFFT_LAMBDA { store(to + i * out_stride, value); });
    };
    // The short side is the inner loop, so that each of the many short rows is visited once.
    if (columns <= rows) {
        for (size_t row = 0; row < rows; row += Side)
            for (size_t column = 0; column < columns; column += Side)
                square(row, column);
    } else {
        for (size_t column = 0; column < columns; column += Side)
            for (size_t row = 0; row < rows; row += Side)
                square(row, column);
    }
}

}  // namespace kfft::simd::KFFT_TARGET
