#pragma once

#include "fft/cpu/column_fft.hpp"
#include "fft/denormal_guard.hpp"
#include "video/cpu/workers.hpp"

#include <algorithm>

namespace kfft::detail::video {

/// Holds the transforms of a frame's rows, and takes them through the columns' transform a tile at a time. A result is
/// made of each tile while that is in the cache, so that no whole plane of bins needs to be written.
class column_pass {
public:
    explicit column_pass(const workers& team)
        : plane_(team.plane()), kernels_(cpu::widest_kernels<float>(team.instructions())),
          columns_(team.padded_columns()), stride_(cpu::skewed<float>(2 * columns_)),
          row_bins_(stride_ * plane_.height), transform_(team.instructions(), {plane_.height, columns_}, team.count()) {
        for (std::size_t y = 0; y < plane_.height; ++y)
            std::fill(row(y) + 2 * plane_.columns, row(y) + stride_, 0.0F);
    }

    /// Where the pairs of a row go.
    [[nodiscard]] float* row(std::size_t y) const { return &row_bins_[y * stride_]; }

    /// Calls use(tile) for each simd::spectrum_tile, on the workers' threads.
    template <class Use>
    void run(Use use) {
        transform_.visit_tiles(row_bins_.data(), stride_, [&](const simd::tile<float>& bins, std::size_t first) {
            const denormal_guard guard;
            const std::size_t next = first + bins.columns;
            use(simd::spectrum_tile{bins, transform_.order(), first, row(0) + 2 * next, stride_,
                                    std::min(bins.columns, columns_ - next)});
        });
    }

    /// The half plane becomes keep × itself + (1 - keep) × the tile's power.
    void write_power(const simd::spectrum_tile& from, float keep, float* power) const {
        kernels_.scatter_power(without_padding(from), from.order, keep, power + from.first_column, plane_.columns);
    }
    /// The rows of pairs lie `stride` floats apart.
    void write_bins(const simd::spectrum_tile& from, float* pairs, std::size_t stride) const {
        kernels_.scatter(without_padding(from), from.order, 1, pairs + 2 * from.first_column, stride);
    }

private:
    [[nodiscard]] simd::tile<float> without_padding(const simd::spectrum_tile& from) const {
        simd::tile<float> bins = from.bins;
        bins.columns = std::min(bins.columns, plane_.columns - from.first_column);
        return bins;
    }

    half_plane plane_;
    const simd::kernel_set<float>& kernels_;
    /// With the padding.
    std::size_t columns_;
    std::size_t stride_;
    cpu::aligned_buffer<float> row_bins_;
    cpu::column_fft<float> transform_;
};

}  // namespace kfft::detail::video
