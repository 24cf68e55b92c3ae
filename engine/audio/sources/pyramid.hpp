// Long windows are read from copies of the stream whose rate is halved again and again, so they cost no more than
// short ones. Level l has every 2^l-th sample, low-pass filtered with no shift in time.
#pragma once

#include "audio/stft/window_stream.hpp"
#include "kernels/simd/float_kernels.hpp"

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace kfft::detail {

/// From the centre of the filter that halves a rate to its last tap.
inline constexpr std::size_t half_band_reach = 2 * simd::half_band_taps - 1;
/// Its odd taps, from the centre outward. If this many more halvings come before any window reads the samples, it has
/// less to keep clean, and can be shorter.
[[nodiscard]] const std::array<float, simd::half_band_taps>& half_band_taps(unsigned further_halvings = 0);

/// Where a frame reads. Both sizes count samples of the full rate.
struct placed_window {
    unsigned level = 0;
    /// From the frame's centre.
    std::ptrdiff_t start = 0;
    /// A multiple of 2^level.
    std::size_t length = 0;

    [[nodiscard]] std::size_t taps() const { return length >> level; }
    /// How many samples beyond each of its ends the filters need.
    [[nodiscard]] std::ptrdiff_t margin() const;
};

/// The deepest level that still holds this frequency, in cycles per sample of the full rate.
[[nodiscard]] unsigned deepest_level(double highest_frequency);

/// How many bins above a frequency must be kept, so that what a lower rate leaves out would have leaked into it by less
/// than `tolerance`. `least` is enough for a window that ends as smoothly as Hann's. One with a step needs far more.
[[nodiscard]] double guard_bins(const window_part& window, double least, double tolerance);

/// The one long window around a frame's centre that holds all of these, with their margins.
[[nodiscard]] framing_part span_of(std::span<const placed_window> windows, const source_parts& parts);

/// The lower rates of a window_stream of such spans, which it borrows. One thread at a time.
class pyramid {
public:
    /// The first sample of a level within a window, and which of phases() it lies at.
    struct view {
        const float* samples;
        std::size_t phase;
    };

    pyramid(window_stream& stream, std::span<const placed_window> windows, bool has_means = false);
    /// The bytes that it takes.
    [[nodiscard]] static double memory(const source_parts& parts, std::span<const placed_window> windows);

    /// The filters run on this backend's instruction set, or on the widest if it is a device.
    const simd::float_kernels& use_backend(backend_kind backend);
    /// Moves on to the next frames, at most `most`, and returns their count.
    [[nodiscard]] std::size_t take(std::size_t most);
    [[nodiscard]] view read(const placed_window& window, std::size_t frame, std::size_t channel) const;
    /// Of a window's samples at the full rate, if it `has_means`.
    [[nodiscard]] double mean(const placed_window& window, std::size_t frame, std::size_t channel) const;
    void reset();

    /// How far behind a window's start its first sample can lie, at the full rate. A hop that is no multiple of 2^level
    /// gives several, and each needs the window's shape sampled at its own places to stay exact.
    [[nodiscard]] std::vector<std::size_t> phases(const placed_window& window) const;
    [[nodiscard]] static std::size_t phase_count(unsigned level, std::size_t hop_size);

private:
    /// Positions count this level's samples from the start of the first span.
    struct level {
        const float* taps;
        std::size_t capacity;
        aligned_floats samples;
        std::uint64_t base = 0;
        std::uint64_t end = 0;
    };

    [[nodiscard]] const float* at(unsigned depth, std::size_t channel, std::uint64_t position) const;

    [[nodiscard]] std::uint64_t start_of(const placed_window& window, std::size_t frame) const;
    void add_block_means(std::uint64_t until);

    window_stream& stream_;
    const simd::float_kernels* kernels_ = nullptr;
    /// From level 1 on.
    std::vector<level> levels_;
    /// For each channel, the means of the whole blocks that the spans hold, from `first_block_` on.
    std::vector<std::vector<double>> block_means_;
    std::uint64_t first_block_ = 0;
    window_batch spans_;
    /// Of the first of those.
    std::uint64_t position_ = 0;
};

}  // namespace kfft::detail
