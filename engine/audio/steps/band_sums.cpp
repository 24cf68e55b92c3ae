#include "audio/steps/band_sums.hpp"

#include "fft/vector_math.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <limits>

namespace kfft::detail {
namespace {

using simd::band_tile;

/// Four bins of each of one or two rows.
using float8 = float __attribute__((vector_size(32)));
template <class Lanes>
constexpr std::size_t rows_in = sizeof(Lanes) / sizeof(float4);

void load_rows(const float* first, std::size_t /*stride*/, float4& to) {
    to = load4(first);
}

[[maybe_unused]] void load_rows(const float* first, std::size_t stride, float8& to) {
    to = __builtin_shufflevector(load4(first), load4(first + stride), 0, 1, 2, 3, 4, 5, 6, 7);
}

/// Within each row, `x` becomes the sums of its own pairs of lanes, and then those of `y`.
void sum_pairs(float4& x, const float4& y) {
    x = __builtin_shufflevector(x, y, 0, 2, 4, 6) + __builtin_shufflevector(x, y, 1, 3, 5, 7);
}

[[maybe_unused]] void sum_pairs(float8& x, const float8& y) {
    x = __builtin_shufflevector(x, y, 0, 2, 8, 10, 4, 6, 12, 14) +
        __builtin_shufflevector(x, y, 1, 3, 9, 11, 5, 7, 13, 15);
}

/// For each band, the first tile of the cheapest way to cover it and all later ones.
std::vector<band_tile> cheapest_tiles(std::span<const band> bands, std::size_t row_size) {
    // In steps: a tile's loads and its store, and each halving of its lanes.
    constexpr std::size_t tile_cost = 4;
    std::vector<band_tile> best(bands.size());
    std::vector<std::size_t> costs(bands.size(), std::numeric_limits<std::size_t>::max());
    costs.push_back(0);
    for (std::size_t first = bands.size(); first-- != 0;) {
        std::size_t low = row_size - band_tile::bins;
        std::size_t high = 0;
        std::size_t widest = 0;
        for (std::size_t count = 1; count <= std::min(band_tile::lanes, bands.size() - first); ++count) {
            if (const band& last = bands[first + count - 1]; !last.weights.empty()) {
                low = std::min(low, last.first_bin);
                high = std::max(high, last.first_bin + last.weights.size());
                widest = std::max(widest, last.weights.size());
            }
            if (high > low + band_tile::bins)
                break;
            for (std::size_t parts = 1; parts <= 4 && parts * count <= band_tile::lanes; parts *= 2) {
                const std::size_t steps = (widest + parts - 1) / parts;
                if (const std::size_t cost = tile_cost + steps + parts / 2 + costs[first + count];
                    cost < costs[first]) {
                    costs[first] = cost;
                    best[first] = {std::uint32_t(low), std::uint32_t(count), std::uint32_t(parts),
                                   std::uint32_t(steps)};
                }
            }
        }
    }
    return best;
}

}  // namespace

band_sums::band_sums(std::span<const band> bands, std::size_t bins)
    : band_count_(bands.size()), row_size_(std::max(band_tile::bins, (bins + 15) / 16 * 16)) {
    const auto is_narrow = [](const band& each) { return each.weights.size() <= band_tile::bins; };
    if (can_sum_tiles() && std::all_of(bands.begin(), bands.end(), is_narrow)) {
        const std::vector<band_tile> tiles = cheapest_tiles(bands, row_size_);
        for (std::size_t first = 0; first < bands.size(); first += tiles[first].band_count)
            add_tile(tiles[first], bands.subspan(first, tiles[first].band_count));
    } else {
        for (std::size_t first = 0; first < bands.size(); first += 4)
            add_group(bands.subspan(first, std::min<std::size_t>(4, bands.size() - first)));
    }
}

void band_sums::add_tile(const band_tile& tile, std::span<const band> bands) {
    tiles_.push_back(tile);
    const std::size_t base = steps_.size();
    steps_.resize(base + tile.step_count);
    for (std::size_t member = 0; member < bands.size(); ++member) {
        const band& each = bands[member];
        for (std::size_t i = 0; i < each.weights.size(); ++i) {
            band_tile::step& step = steps_[base + i / tile.parts];
            const std::size_t lane = member + i % tile.parts * (band_tile::lanes / tile.parts);
            step.places[lane] = static_cast<std::int32_t>(each.first_bin + i - tile.first_bin);
            step.weights[lane] = static_cast<float>(each.weights[i]);
        }
    }
}

void band_sums::add_group(std::span<const band> bands) {
    group& added = groups_.emplace_back();
    for (const band& each : bands)
        added.length = std::max(added.length, (each.weights.size() + 3) / 4 * 4);
    const std::size_t base = weights_.size();
    weights_.resize(base + 4 * added.length);
    for (std::size_t member = 0; member < bands.size(); ++member) {
        const band& each = bands[member];
        added.first_bins[member] = std::min(each.first_bin, row_size_ - added.length);
        std::size_t place = each.first_bin - added.first_bins[member];
        for (const double weight : each.weights) {
            weights_[base + place / 4 * 16 + member * 4 + place % 4] = static_cast<float>(weight);
            ++place;
        }
    }
}

void band_sums::apply(const float* rows, std::size_t count, float* out) const {
    if (!tiles_.empty())
        return sum_tiles({tiles_.data(), tiles_.size(), steps_.data(), row_size_, band_count_}, rows, count, out);
    vectorised([this, rows, count, out] {
        std::size_t row = 0;
#ifdef __x86_64__
        for (; row + 4 <= count; row += 4)
            sum_groups<float8, 2>(rows + row * row_size_, out + row * band_count_);
#else
        for (; row + 4 <= count; row += 4)
            sum_groups<float4, 4>(rows + row * row_size_, out + row * band_count_);
#endif
        for (; row < count; ++row)
            sum_groups<float4, 1>(rows + row * row_size_, out + row * band_count_);
    });
}

/// Rows share the loads of the places and weights. Each gets the same arithmetic, however many there are.
template <class Lanes, std::size_t Vectors>
void band_sums::sum_groups(const float* rows, float* out) const {
    constexpr std::size_t row_count = Vectors * rows_in<Lanes>;
    const std::size_t row_size = row_size_;
    const std::size_t band_count = band_count_;
    const float* weights = weights_.data();
    std::size_t first_band = 0;
    for (const group& bands : groups_) {
        Lanes sums[Vectors][4];
        const auto add_products = [&](std::size_t place, bool is_first) {
#pragma GCC unroll 16
            for (std::size_t i = 0; i < 4 * Vectors; ++i) {
                const std::size_t member = i / Vectors;
                Lanes bins;
                Lanes factors;
                load_rows(rows + i % Vectors * rows_in<Lanes> * row_size + bands.first_bins[member] + place, row_size,
                          bins);
                load_rows(weights + 4 * (place + member), 0, factors);
                sums[i % Vectors][member] = is_first ? bins * factors : sums[i % Vectors][member] + bins * factors;
            }
        };
        add_products(0, true);
        for (std::size_t place = 4; place < bands.length; place += 4)
            add_products(place, false);
        weights += 4 * bands.length;

        float totals[row_count][4];
#pragma GCC unroll 4
        for (std::size_t vector = 0; vector < Vectors; ++vector) {
            auto& [a, b, c, d] = sums[vector];
            sum_pairs(a, b);
            sum_pairs(c, d);
            sum_pairs(a, c);
            std::memcpy(&totals[vector * rows_in<Lanes>], &a, sizeof a);
        }
        const auto write = [&](std::size_t count) {
#pragma GCC unroll 4
            for (std::size_t row = 0; row < row_count; ++row)
                std::memcpy(out + row * band_count + first_band, totals[row], count * sizeof(float));
        };
        if (first_band + 4 > band_count)
            return write(band_count - first_band);
        write(4);
        first_band += 4;
    }
}

}  // namespace kfft::detail
