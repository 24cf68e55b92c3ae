#pragma once

#include "common/float_lanes.hpp"
#include "kernels/simd/reassigned_bins.hpp"

#include <cstdint>
#include <span>

namespace kfft::detail {

/// Holds sums of power in cells of frequency, for the slots of time that are still open. One thread at a time.
class tile_ring {
public:
    tile_ring(std::size_t channels, std::size_t cells, std::size_t open_slots);
    /// For each channel.
    [[nodiscard]] static std::size_t floats_for(std::size_t cells, std::size_t open_slots);

    /// They start at first_slot(), and are valid until a slot is closed.
    [[nodiscard]] simd::tile_sums sums_of(std::size_t channel) const;
    /// Writes the next slot of every channel, with a gain for each cell, and moves on.
    void close_slot(std::span<const float> gains, float* frame);
    void reset();

    [[nodiscard]] std::uint64_t next_slot() const { return next_slot_; }
    [[nodiscard]] std::uint64_t first_slot() const { return next_slot_ - next_slot_ % simd::group_slots; }

private:
    std::size_t channels_;
    std::size_t cells_;
    /// The floats that a channel has in a group of slots.
    std::size_t channel_size_;
    aligned_floats sums_;
    std::vector<float*> groups_;
    std::uint64_t next_slot_ = 0;
};

}  // namespace kfft::detail
