#pragma once

#include "common/float_lanes.hpp"
#include "kernels/simd/float_kernels.hpp"

#include <array>
#include <span>
#include <vector>

namespace kfft::detail {

/// One band's weights for a run of bins.
struct band {
    std::size_t first_bin = 0;
    std::vector<double> weights{};
};

/// Sums rows of bins into bands. Most bands are only a few bins wide, so summing each across the lanes of a vector
/// would cost more than its products; several bands share a vector instead. Immutable.
class band_sums {
public:
    band_sums(std::span<const band> bands, std::size_t bins);

    /// Reads row_size() values for each of `count` rows, and writes a value for each band of each.
    void apply(const float* rows, std::size_t count, float* out) const;

    /// The count of bins, rounded up. The extra values only have to be finite.
    [[nodiscard]] std::size_t row_size() const { return row_size_; }
    [[nodiscard]] bool empty() const { return band_count_ == 0; }

private:
    /// Four bands of any width, padded to one length.
    struct group {
        std::array<std::size_t, 4> first_bins{};
        std::size_t length = 4;
    };
    void add_group(std::span<const band> bands);
    template <class Lanes, std::size_t Vectors>
    void sum_groups(const float* rows, float* out) const;
    void add_tile(const simd::band_tile& tile, std::span<const band> bands);

    std::size_t band_count_;
    std::size_t row_size_;
    // There are either groups or tiles. Tiles take half the time, but need AVX-512 and narrow bands.
    std::vector<group> groups_;
    aligned_floats weights_;
    std::vector<simd::band_tile> tiles_;
    std::vector<simd::band_tile::step> steps_;
};

}  // namespace kfft::detail
