// Moves each bin's power to where it came from. reassigned_bins.hpp says what goes in and where it is summed.
#pragma once

#include "kernels/simd/bytes.hpp"
#include "kernels/simd/complex_vector.hpp"
#include "kernels/simd/logarithm.hpp"
#include "kernels/simd/reassigned_bins.hpp"

namespace kfft::simd::KFFT_TARGET {

KFFT_INLINE vec<float> within(vec<float> value, float low, float high) {
    return at_most(at_least(value, low), high);
}

/// With the transforms X, T and D, a bin's power came from Re(T / X) samples after the window's centre, and from
/// Im(D / X) radians a sample below the bin.
inline void find_origins(const reassigned_bins& bins, float* powers, float* delays, float* shifts) {
    constexpr float least_power = 1e-20F;
    const reassigned_bins from = bins;
    for (size_t bin = 0; bin < from.count; bin += lanes<float>) {
        const cvec<float> x = load_interleaved(from.spectra + 2 * bin);
        const cvec<float> t = load_interleaved(from.spectra + 2 * (from.count + bin));
        const cvec<float> d = load_interleaved(from.spectra + 2 * (2 * from.count + bin));
        const vec<float> own = power(x);
        // Dividing first keeps the products within a float's range.
        const vec<float> inverse = 1 / at_least(own, least_power);
        const cvec<float> over_x{x.re * inverse, -x.im * inverse};
        const vec<float> delay = (t * over_x).re;
        const vec<float> kept_delay = within(delay, -from.half_window, from.half_window);
        const vec<float> kept = own > least_power ? at_most(own * from.gain, from.highest_power) : 0;
        store(powers + bin, kept_delay == delay ? kept : 0);
        store(delays + bin, kept_delay);
        store(shifts + bin, within((d * over_x).im * -from.bins_per_radian, -1e9F, 1e9F));
    }
    // Carried on straight, so that the outer bins take their slope from their one neighbour.
    shifts[-1] = 2 * shifts[0] - shifts[1];
    shifts[from.count] = 2 * shifts[from.count - 1] - shifts[from.count - 2];
}

KFFT_INLINE vec<float> cell_at(const cell_axis& axis, vec<float> place) {
    const vec<float> straight = at_least(place, -axis.origin) * axis.per_bin + axis.at_origin;
    if (!axis.has_logarithm)
        return straight;
    const vec<float> ratio = at_least(place * axis.ratio_per_bin + axis.ratio_at_origin, axis.least_ratio);
    return place < axis.knee ? straight : scaled_log2(ratio, axis.per_doubling) + axis.at_anchor;
}

/// Tiles in terms of the first group of slots and the first pair of cells that they touch.
struct placed_tiles {
    static constexpr size_t most = 128;

    alignas(64) std::int32_t group[most];
    std::int32_t pair[most];
    float start[most];
    float end[most];
    float per_slot[most];
    float low[most];
    float high[most];
    float power_per_cell[most];
};

/// A bin stands for a tile one hop long and one bin high. A tone squeezes its tiles in frequency and a click in time,
/// and the two shares that remain add up to 1. Depositing the squeezed tile, not a point, leaves lines whole.
KFFT_INLINE void place_tiles(const reassigned_bins& from, const tile_sums& to, size_t first, size_t count,
                             const float* powers, const float* delays, const float* shifts, placed_tiles& placed) {
    // A point counts as a tile of this size.
    constexpr float least_side = 1e-3F;
    for (size_t i = 0; i < count; i += lanes<float>) {
        const size_t bin = first + i;
        const vec<float> slope = 1 + (load(shifts + bin + 1) - load(shifts + bin - 1)) * 0.5F;
        const vec<float> height = at_most(slope < 0 ? -slope : slope, 1);

        const vec<float> length = at_least(from.slots_per_hop * (1 - height), least_side);
        const vec<float> time = from.centre + load(delays + bin) * from.slots_per_sample - length * 0.5F;
        const ints group = converted<std::int32_t>(within(time, 0, to.latest_start)) >> 2;
        const vec<float> start = time - converted<float>(group << 2);
        const vec<float> end = start + length;
        store(placed.group + i, group);
        store(placed.start + i, start);
        store(placed.end + i, end);
        store(placed.per_slot + i, 1 / at_least(end - start, least_side / 2));

        const vec<float> place = constant<float, lanes<float>, same_lane> +
                                 (static_cast<float>(bin) - from.axis.origin) + load(shifts + bin);
        const vec<float> bottom = cell_at(from.axis, place - height * 0.5F);
        const vec<float> top = cell_at(from.axis, place + height * 0.5F);
        const ints pair = converted<std::int32_t>(within(bottom, 0, to.cells)) >> 1;
        const vec<float> edge = converted<float>(pair << 1);
        const vec<float> low = bottom - edge;
        const vec<float> high = low + at_least(top - bottom, least_side);
        store(placed.pair + i, pair);
        store(placed.low + i, low);
        store(placed.high + i, high < to.cells - edge ? high : to.cells - edge);
        store(placed.power_per_cell + i, load(powers + bin) / at_least(high - low, least_side / 2));
    }
}

/// A group of slots for a pair of cells.
using pair_sums = vec<float, 2 * group_slots>;

/// How much of [low, high] lies in each of eight steps of 1, from 0 on. Against others of 0 or more, floats keep their
/// order as integers, for which GCC finds the quick minimum.
KFFT_INLINE pair_sums overlap(float low, float high) {
    using bits = vec<std::int32_t, 2 * group_slots>;
    constexpr pair_sums edges{0, 1, 2, 3, 4, 5, 6, 7};
    const auto starts = __builtin_bit_cast(bits, edges);
    const auto ends = __builtin_bit_cast(bits, edges + 1);
    const auto from = __builtin_bit_cast(bits, low - pair_sums{});
    const auto until = __builtin_bit_cast(bits, high - pair_sums{});
    const auto length = __builtin_bit_cast(bits, __builtin_bit_cast(pair_sums, until < ends ? until : ends) -
                                                     __builtin_bit_cast(pair_sums, from > starts ? from : starts));
    return __builtin_bit_cast(pair_sums, length > 0 ? length : 0);
}

template <size_t Half>
constexpr size_t slot_lane(size_t lane) {
    return Half * group_slots + lane % group_slots;
}

template <size_t Pair>
constexpr size_t cell_lane(size_t lane) {
    return 2 * Pair + lane / group_slots;
}

/// Few tiles touch more than a few pairs of cells, so all write that many, which leaves no branch to mispredict.
KFFT_INLINE void add_tile(const placed_tiles& placed, size_t i, const tile_sums& to) {
    constexpr size_t pair_size = 2 * group_slots;
    const pair_sums slots = overlap(placed.start[i], placed.end[i]) * placed.per_slot[i];
    const pair_sums halves[]{shuffle<slot_lane<0>>(slots, slots), shuffle<slot_lane<1>>(slots, slots)};
    float* const groups[]{to.groups[placed.group[i]], to.groups[placed.group[i] + 1]};
    size_t first = to.offset + pair_size * static_cast<size_t>(placed.pair[i]);
    const float power = placed.power_per_cell[i];
    float low = placed.low[i];
    float high = placed.high[i];
    for (;; first += tile_pairs * pair_size, low -= 2 * tile_pairs, high -= 2 * tile_pairs) {
        const pair_sums cells = overlap(low, high) * power;
        unroll<tile_pairs>([&](auto pair) KFFT_LAMBDA {
            const pair_sums powers = shuffle<cell_lane<decltype(pair)::value>>(cells, cells);
            unroll<2>([&](auto half) KFFT_LAMBDA {
                float* sums = groups[half] + first + pair * pair_size;
                store(sums, load<float, pair_sums>(sums) + halves[half] * powers);
            });
        });
        if (high <= 2 * tile_pairs)
            return;
    }
}

inline void reassign(const reassigned_bins& bins, const tile_sums& sums, float* scratch) {
    const reassigned_bins from = bins;
    const tile_sums to = sums;
    float* const powers = scratch;
    float* const delays = powers + from.count + widest_floats;
    float* const shifts = delays + from.count + widest_floats;
    find_origins(from, powers, delays, shifts);
    for (size_t first = 0; first < from.count; first += placed_tiles::most) {
        const size_t count = from.count - first < placed_tiles::most ? from.count - first : placed_tiles::most;
        placed_tiles placed;
        place_tiles(from, to, first, count, powers, delays, shifts, placed);
        // Neighbours share cells, and would wait for each other's sums.
        for (size_t i = 0; i < count / 2; ++i) {
            add_tile(placed, i, to);
            add_tile(placed, i + count / 2, to);
        }
        if (count % 2 != 0)
            add_tile(placed, count - 1, to);
    }
}

}  // namespace kfft::simd::KFFT_TARGET
