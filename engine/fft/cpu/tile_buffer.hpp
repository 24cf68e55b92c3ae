#pragma once

#include "fft/cpu/aligned_buffer.hpp"
#include "kernels/simd/kernel_set.hpp"

#include <algorithm>

namespace kfft::detail::cpu {

/// One thread's room for neighbouring columns of a matrix.
template <class Real>
class tile_buffer {
public:
    tile_buffer(std::size_t lanes, std::size_t rows)
        : rows_(rows), stride_(skewed<Real>(2 * lanes * rows)), width_(width_for(lanes, rows)),
          memory_(stride_ * (width_ / lanes)) {}

    /// Columns in a full tile: a whole number of vectors.
    [[nodiscard]] std::size_t width() const { return width_; }

    /// The tile that starts at column `first` of a matrix.
    [[nodiscard]] simd::tile<Real> at(std::size_t first, std::size_t matrix_columns) const {
        return {memory_.data(), stride_, rows_, std::min(width_, matrix_columns - first)};
    }

private:
    /// Wide enough to use several cache lines of each page it visits, yet about as small as the second-level cache.
    static std::size_t width_for(std::size_t lanes, std::size_t rows) {
        constexpr std::size_t tile_bytes = std::size_t{576} << 10;
        constexpr std::size_t widest_row_bytes = 256;
        const std::size_t row_bytes = std::min(widest_row_bytes, tile_bytes / rows);
        return std::max<std::size_t>(1, row_bytes / (2 * lanes * sizeof(Real))) * lanes;
    }

    std::size_t rows_;
    std::size_t stride_;
    std::size_t width_;
    aligned_buffer<Real> memory_;
};

}  // namespace kfft::detail::cpu
