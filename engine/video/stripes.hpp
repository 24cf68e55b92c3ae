// Results that are made a few rows at a time, in the cache, and handed on from there.
#pragma once

#include "video/memory.hpp"

#include <kfft/export.hpp>

namespace kfft::detail::video {

/// Whether a result of that size had better go to its target through hand_on().
[[nodiscard]] inline bool wants_stripes(rows target, std::size_t bytes) {
    // A larger one would push the frame's own rows out of the cache, and each of its lines would be fetched first.
    constexpr std::size_t most_cached_bytes = std::size_t{4} << 20;
    return target.memory == memory_kind::host && (target.taker != nullptr || bytes > most_cached_bytes);
}

/// Rows of 32-bit values with no gaps.
struct stripe {
    std::uint32_t* values;
    std::size_t width;
    std::size_t first_row;
    std::size_t row_count;
    /// Whether its memory last held the two rows above it, so that what they have in common need not be written again.
    bool follows_another = false;

    [[nodiscard]] std::uint32_t* row(std::size_t y) const { return values + (y - first_row) * width; }
};

/// Gives a stripe to the target's taker, or else writes it to its rows, past the cache.
KFFT_EXPORT void hand_on(const stripe& from, rows target);
/// Must follow a thread's last hand_on() before another reads the target. The end of a parallel_for has that effect.
KFFT_EXPORT void end_stripes();

}  // namespace kfft::detail::video
