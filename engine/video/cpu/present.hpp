// From a half plane of power or of complex bins to centred numbers and means.
#pragma once

#include "video/cpu/column_pass.hpp"
#include "video/spectrum.hpp"

#include <vector>

namespace kfft::detail::video {

void phases_of(const float* bins, std::size_t count, float* phases);
/// Turns phases into those of their mirror images.
void conjugate(float* phases, std::size_t count);

/// `wanted` is db, magnitude or power.
void write_levels(const workers&, const float* power, unit wanted, rows target);
void write_phases(const workers&, const float* bins, rows target);

class averager {
public:
    averager(const workers&, const bin_groups&);

    /// A frame comes as all its tiles, of which several may come at once, or as its half plane of power.
    void take(const simd::spectrum_tile&) const;
    void take(const float* power) const;
    void write_means(float* means);

private:
    /// Neighbouring bins mostly lie in one ring. So each ring has several sums, and no addition waits for the last.
    static constexpr std::size_t ways = 4;

    void add_to_rings(std::size_t distance, const float* row);

    const workers& workers_;
    /// The power at each distance across and down, as the sum of the bin above DC and the one below.
    cpu::aligned_buffer<float> folded_;
    /// For each bin, its place in `ring_sums_`.
    std::vector<std::uint16_t> places_;
    /// For each distance down, how many bins lie before the last ring, which takes the corners.
    std::vector<std::size_t> inner_counts_;
    std::vector<double> divisors_;
    std::vector<double> sums_;
    std::vector<float> across_;
    std::vector<float> ring_sums_;
    std::vector<float> ones_;
};

}  // namespace kfft::detail::video
