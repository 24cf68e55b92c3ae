#pragma once

#include "fft/cpu/bundle_fft.hpp"
#include "fft/cpu/line_fft.hpp"
#include "fft/cpu/parallel.hpp"
#include "fft/cpu/tile_buffer.hpp"
#include "fft/table_cache.hpp"

namespace kfft::detail::cpu {

/// A line beyond the cache, as a matrix that crosses memory twice. The first trip transforms tiles of columns,
/// twiddles them and transposes them into bundles; the second transforms the bundles into the output.
template <class Real>
class six_step_fft final : public line_fft<Real> {
public:
    six_step_fft(const simd::kernel_set<Real>& kernels, std::size_t rows, std::size_t columns, unsigned threads)
        : kernels_(kernels), rows_(rows), columns_(columns),
          stride_(skewed<Real>(2 * kernels.lanes * kernels.lanes * divide_up(columns, kernels.lanes))),
          twiddles_(shared_table<twiddle_tables>(kernels.lanes, rows, columns)),
          first_(shared_table<bundle_fft<Real>>(&kernels, rows)),
          second_(shared_table<bundle_fft<Real>>(&kernels, columns)),
          bundles_(stride_ * divide_up(rows, kernels.lanes)) {
        for (unsigned count = useful_threads(threads, 2 * sizeof(Real) * rows * columns); count > 0; --count)
            tiles_.emplace_back(kernels.lanes, rows);
    }

    void forward(const Real* in, const Real* /*weights*/, simd::complex_array<Real> out) override {
        const std::size_t width = tiles_.front().width();
        parallel_for(divide_up(columns_, width), tiles_.size(),
                     [&](std::size_t tile, unsigned worker) { first_trip(in, tile * width, tiles_[worker]); });

        const std::size_t lanes = kernels_.lanes;
        const std::size_t whole = rows_ / lanes;
        const auto second_trip = [&](std::size_t bundle, unsigned /*worker*/) {
            second_->run(bundles_.data() + bundle * stride_, advanced(out, pulled_back(bundle * lanes, lanes, rows_)),
                         rows_);
        };
        parallel_for(whole, tiles_.size(), second_trip);
        // This one overlaps its neighbour in the output, so the two must not run at once.
        if (rows_ % lanes != 0)
            second_trip(whole, 0);
    }

    [[nodiscard]] std::size_t lanes() const override { return kernels_.lanes; }

private:
    /// The twiddle of row r and column c + lane is by_lane[r][lane] × by_vector[c / lanes][r]. A full table would
    /// be as large as the data, and cost as much to read.
    struct twiddle_tables {
        twiddle_tables(std::size_t lanes, std::size_t rows, std::size_t columns)
            : by_lane(2 * rows * lanes), by_vector(2 * rows * divide_up(columns, lanes)) {
            const unit_roots roots(rows * columns);
            for (std::size_t index = 0; index < rows * lanes; ++index)
                by_lane.set_in_rows(index, lanes, roots[index / lanes * (index % lanes)]);
            for (std::size_t vector = 0; vector * lanes < columns; ++vector)
                for (std::size_t row = 0; row < rows; ++row)
                    by_vector.set_interleaved(vector * rows + row, roots[row * vector * lanes]);
        }

        aligned_buffer<Real> by_lane;
        aligned_buffer<Real> by_vector;
    };

    void first_trip(const Real* in, std::size_t first_column, const tile_buffer<Real>& room) const {
        const std::size_t lanes = kernels_.lanes;
        const simd::tile<Real> tile = room.at(first_column, columns_);
        kernels_.gather(in + 2 * first_column, 2 * columns_, tile);
        Real* bundle = tile.bundles;
        for (std::size_t column = first_column; column < first_column + tile.columns; column += lanes) {
            first_->run_in_place(bundle);
            kernels_.twist(bundle, rows_, first_->order().data(), twiddles_->by_lane.data(),
                           twiddles_->by_vector.data() + 2 * rows_ * (column / lanes),
                           bundles_.data() + 2 * lanes * column, stride_);
            bundle += tile.bundle_stride;
        }
    }

    const simd::kernel_set<Real>& kernels_;
    std::size_t rows_;
    std::size_t columns_;
    std::size_t stride_;
    std::shared_ptr<const twiddle_tables> twiddles_;
    std::shared_ptr<const bundle_fft<Real>> first_;
    std::shared_ptr<const bundle_fft<Real>> second_;
    aligned_buffer<Real> bundles_;
    std::vector<tile_buffer<Real>> tiles_;
};

}  // namespace kfft::detail::cpu
