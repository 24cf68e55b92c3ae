#pragma once

#include "fft/cpu/bundle_fft.hpp"
#include "fft/cpu/line_fft.hpp"
#include "fft/cpu/parallel.hpp"
#include "fft/cpu/tile_buffer.hpp"

#include <kfft/detail/transform.hpp>

namespace kfft::detail::cpu {

/// Transforms the columns of an interleaved matrix, a cached tile at a time and one column to a lane. The results do
/// not depend on the number of workers. One thread at a time.
template <class Real>
class column_fft {
public:
    column_fft(const instruction_set&, shape, std::size_t workers);

    /// `out` may be `in`. The results are multiplied by `scale`, and those of the inverse divided by the height.
    void run(const Real* in, Real* out, direction way, Real scale) {
        run(in, 2 * shape_.cols, out, 2 * shape_.cols, way, scale);
    }
    /// The same for rows that lie so many Reals apart.
    void run(const Real* in, std::size_t in_stride, Real* out, std::size_t out_stride, direction, Real scale);
    /// Calls visit(tile, first_column) with each tile of the forward transform, on the workers' threads. Output k lies
    /// in row order()[k] of a tile. The rows of the input lie `stride` Reals apart.
    template <class Visit>
    void visit_tiles(const Real* in, std::size_t stride, Visit visit) {
        for_each_tile(in, stride, [&](const simd::tile<Real>& tile, std::size_t first, workspace& room) {
            transform_in_place(tile, room);
            visit(tile, first);
        });
    }
    [[nodiscard]] const std::uint32_t* order() const { return order_.data(); }

private:
    struct workspace {
        tile_buffer<Real> tile;
        /// Only for a height with a large prime factor, whose columns go one by one.
        std::unique_ptr<line_fft<Real>> line;
        aligned_buffer<Real> column;
    };

    template <class Finish>
    void for_each_tile(const Real* in, std::size_t stride, Finish finish) {
        const std::size_t width = workspaces_.front().tile.width();
        parallel_for(divide_up(shape_.cols, width), workspaces_.size(), [&](std::size_t index, unsigned worker) {
            workspace& room = workspaces_[worker];
            const simd::tile<Real> tile = room.tile.at(index * width, shape_.cols);
            kernels_.gather(in + 2 * index * width, stride, tile);
            finish(tile, index * width, room);
        });
    }
    void transform_in_place(const simd::tile<Real>&, workspace&) const;
    void transform_lanes_singly(Real* bundle, std::size_t columns, workspace&) const;

    const simd::kernel_set<Real>& kernels_;
    shape shape_;
    std::shared_ptr<const bundle_fft<Real>> bundle_;
    std::vector<workspace> workspaces_;
    /// The row of a transformed tile that holds output k, and output -k.
    std::vector<std::uint32_t> order_;
    std::vector<std::uint32_t> inverse_order_;
};

}  // namespace kfft::detail::cpu
