#include "audio/band_sums.hpp"

#include "fft/vector_math.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <limits>

namespace kfft::detail {
namespace {

using simd::band_tile;

/// Sums the lanes of each argument.
float4 lane_sums(float4 a, float4 b, float4 c, float4 d) {
    const auto pair_sums = [](float4 x, float4 y) {
        return __builtin_shufflevector(x, y, 0, 2, 4, 6) + __builtin_shufflevector(x, y, 1, 3, 5, 7);
    };
    return pair_sums(pair_sums(a, b), pair_sums(c, d));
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
        for (std::size_t row = 0; row < count; ++row)
            sum_groups(rows + row * row_size_, out + row * band_count_);
    });
}

void band_sums::sum_groups(const float* row, float* out) const {
    const float* weights = weights_.data();
    const auto totals_of = [&](const group& bands) {
        std::array<float4, 4> sums;
        for (std::size_t member = 0; member < 4; ++member)
            sums[member] = load4(row + bands.first_bins[member]) * load4(weights + 4 * member);
        for (std::size_t place = 4; place < bands.length; place += 4)
            for (std::size_t member = 0; member < 4; ++member)
                sums[member] += load4(row + bands.first_bins[member] + place) * load4(weights + 4 * (place + member));
        weights += 4 * bands.length;
        return lane_sums(sums[0], sums[1], sums[2], sums[3]);
    };
    for (const group& bands : std::span(groups_).first(band_count_ / 4)) {
        const float4 totals = totals_of(bands);
        std::memcpy(out, &totals, sizeof totals);
        out += 4;
    }
    if (const std::size_t rest = band_count_ % 4; rest != 0) {
        const float4 totals = totals_of(groups_.back());
        std::memcpy(out, &totals, rest * sizeof(float));
    }
}

}  // namespace kfft::detail
