#include "fft/cpu/column_fft.hpp"

#include "fft/table_cache.hpp"

#include <numeric>

namespace kfft::detail::cpu {

using std::size_t;

template <class Real>
column_fft<Real>::column_fft(const instruction_set& set, shape size, size_t workers)
    : kernels_(widest_kernels<Real>(set, 2 * size.cols - 1)), shape_(size), order_(size.rows) {
    if (is_smooth(size.rows)) {
        bundle_ = shared_table<bundle_fft<Real>>(&kernels_, size.rows);
        order_ = bundle_->order();
    } else {
        std::iota(order_.begin(), order_.end(), 0);
    }
    inverse_order_ = order_;
    std::reverse(inverse_order_.begin() + 1, inverse_order_.end());

    for (size_t worker = 0; worker < workers; ++worker)
        workspaces_.push_back({.tile = {kernels_.lanes, size.rows},
                               .line = bundle_ ? nullptr : make_line_fft<Real>(set, size.rows, true, 1),
                               .column = aligned_buffer<Real>(bundle_ ? 0 : 2 * size.rows)});
}

template <class Real>
void column_fft<Real>::transform_in_place(const simd::tile<Real>& tile, workspace& room) const {
    Real* bundle = tile.bundles;
    for (size_t done = 0; done < tile.columns; done += kernels_.lanes, bundle += tile.bundle_stride) {
        if (bundle_)
            bundle_->run_in_place(bundle);
        else
            transform_lanes_singly(bundle, std::min(kernels_.lanes, tile.columns - done), room);
    }
}

template <class Real>
void column_fft<Real>::transform_lanes_singly(Real* bundle, size_t columns, workspace& room) const {
    // Real and imaginary parts alternate down a lane, just as in an interleaved line.
    Real* column = room.column.data();
    for (size_t lane = 0; lane < columns; ++lane) {
        for (size_t i = 0; i < 2 * shape_.rows; ++i)
            column[i] = bundle[i * kernels_.lanes + lane];
        room.line->forward(column, nullptr, {column, nullptr});
        for (size_t i = 0; i < 2 * shape_.rows; ++i)
            bundle[i * kernels_.lanes + lane] = column[i];
    }
}

template <class Real>
void column_fft<Real>::run(const Real* in, size_t in_stride, Real* out, size_t out_stride, direction way, Real scale) {
    const bool forward = way == direction::forward;
    const bool is_cached = (out == in ? 2 : 4) * shape_.rows * shape_.cols * sizeof(Real) <= last_cache_bytes;
    for_each_tile(in, in_stride, [&](const simd::tile<Real>& tile, size_t first, workspace& room) {
        // Whole bundles need no copy out: their last pass can write to the matrix, though it fetches nothing ahead.
        if (is_cached && forward && scale == 1 && bundle_ && tile.columns % kernels_.lanes == 0) {
            Real* bundle = tile.bundles;
            for (size_t done = 0; done < tile.columns; done += kernels_.lanes, bundle += tile.bundle_stride)
                bundle_->run(bundle, {out + 2 * (first + done), nullptr}, out_stride / 2);
            return;
        }
        transform_in_place(tile, room);
        kernels_.scatter(tile, (forward ? order_ : inverse_order_).data(),
                         forward ? scale : scale / static_cast<Real>(shape_.rows), out + 2 * first, out_stride);
    });
}

template class column_fft<float>;
template class column_fft<double>;

}  // namespace kfft::detail::cpu
