// What the kernel that reassigns power takes. Plain data only, as in kernel_set.hpp.
#pragma once

#include <cstddef>

namespace kfft::simd {

/// The slots of time that lie side by side in each cell of frequency. A hop is at most this many slots long.
inline constexpr std::size_t group_slots = 4;
/// A tile writes this many pairs of cells at a time, so as many more must follow the last cell.
inline constexpr std::size_t tile_pairs = 3;

/// Where frequencies lie among the cells. A place counts bins from `origin`, which is near the lowest cell, so that a
/// narrow range keeps its precision. The scale is straight under the knee, and a logarithm from there on.
struct cell_axis {
    float origin;
    float knee;
    float per_bin;
    float at_origin;
    bool has_logarithm;
    /// The logarithm is that of a ratio to an anchor, where it starts.
    float ratio_per_bin;
    float ratio_at_origin;
    float least_ratio;
    float at_anchor;
    float per_doubling;
};

struct reassigned_bins {
    /// The interleaved bins of the window, of the window weighted by time, and of its derivative. Then come
    /// widest_floats more bins, which are read and not used.
    const float* spectra;
    std::size_t count;
    float gain;
    float highest_power;
    /// In samples. Power that seems to come from further away is left out.
    float half_window;
    float bins_per_radian;
    /// Of the window, in slots from the start of the first group.
    float centre;
    float slots_per_sample;
    float slots_per_hop;
    cell_axis axis;
};

/// Sums of power. What lies before the first slot or beyond the cells is lost.
struct tile_sums {
    /// Consecutive groups of slots. In each, a channel's cells start at `offset`.
    float* const* groups;
    std::size_t offset;
    /// The last slot of the last group but one.
    float latest_start;
    float cells;
};

}  // namespace kfft::simd
