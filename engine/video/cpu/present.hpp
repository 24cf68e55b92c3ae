// From a half plane of power or of complex bins to centred numbers, colours and means.
#pragma once

#include "video/cpu/column_pass.hpp"
#include "video/spectrum.hpp"

#include <vector>

namespace kfft::detail::video {

/// `wanted` is db, magnitude or power.
void write_levels(const workers&, const float* power, unit wanted, rows target);
void write_phases(const workers&, const float* bins, rows target);

class colourer {
public:
    colourer(const workers&, const colouring&);

    [[nodiscard]] bool shows_phase() const { return phase_; }
    void write_levels(const float* power, rows target);
    void write_levels(column_pass& columns, rows target);
    void write_phases(const float* bins, rows target) const;

private:
    void write_steps(rows target) const;
    /// Takes the palette's index for each bin of a centred row, and two lines of scratch.
    void write_row(const std::uint8_t* steps, std::uint8_t* scratch, std::uint8_t* picked, std::uint32_t* pixels) const;

    const workers& workers_;
    bool phase_;
    float low_;
    float steps_per_unit_;
    std::vector<std::uint32_t> palette_;
    std::vector<bin_range> rows_;
    std::size_t pixel_count_;
    /// Each pixel's first bin. Nearly all pixels have `common_count_` bins, and the others are listed.
    std::vector<simd::byte_picks> firsts_;
    std::uint32_t common_count_ = 1;
    std::vector<std::pair<std::size_t, bin_range>> wider_;
    /// The palette's index for each bin of the half plane, which serves the bin's mirror image too.
    cpu::aligned_buffer<std::uint8_t> steps_;
    /// For each worker, a byte for each pixel of a row.
    cpu::aligned_buffer<std::uint8_t> picked_;
};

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
