// The loops of the convolver and the denoiser that each build offers. Plain data only, as in kernel_set.hpp.
#pragma once

#include "kernels/simd/float_kernels.hpp"

namespace kfft::simd {

/// Taps that are applied directly come in multiples of this.
inline constexpr std::size_t direct_tap_step = 64;
/// The bins on each side of one that have a say in whether it holds more than noise.
inline constexpr std::size_t bin_neighbours = 8;

/// What the denoiser keeps of one channel's earlier frames, for each bin. Powers are in units of the noise.
struct noise_history {
    /// The power that was let through.
    float* kept;
    /// How near the recent power of the bin, and that of its neighbourhood, is to what noise never reaches.
    float* narrow;
    float* wide;
};

/// Bins are interleaved complex numbers, and their counts are multiples of widest_floats.
struct filter_kernels {
    /// Adds Σ taps[k] × samples[i - k] to out[i]. It reads widest_floats samples past the last, and
    /// each value has the same bits whatever the count is.
    void (*add_convolved)(const float* samples, std::size_t count, const float* taps, std::size_t tap_count,
                          float* out);
    /// Writes the sum of the products of `pairs` pairs of spectra, plus `addend` unless that is null.
    void (*sum_products)(const float* const* first, const float* const* second, std::size_t pairs, std::size_t bins,
                         const float* addend, float* out);

    /// Writes each bin's power times its weight, which stays finite.
    void (*weigh_power)(const float* spectrum, const float* weights, std::size_t bins, float* power);
    /// Estimates the ratio of sound to noise from such powers, of which it reads bin_neighbours more on each side.
    void (*estimate_ratios)(const float* power, std::size_t bins, const noise_history& history, float* ratios);
    /// Leaves the share of each bin that is noise by those ratios, but no more than `most`.
    void (*keep_noise)(float* spectrum, const float* ratios, std::size_t bins, float most);
};

}  // namespace kfft::simd
