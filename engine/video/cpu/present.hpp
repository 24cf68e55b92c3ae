// From a half plane of power or of complex bins to centred numbers, colours and means.
#pragma once

#include "video/cpu/workers.hpp"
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
    void write_phases(const float* bins, rows target) const;

private:
    /// Takes the palette's index for each bin of a centred row, and a line of scratch.
    void write_row(const std::uint8_t* steps, std::uint8_t* scratch, std::uint32_t* pixels) const;

    const workers& workers_;
    bool phase_;
    float low_;
    float steps_per_unit_;
    std::vector<std::uint32_t> palette_;
    std::vector<bin_range> rows_;
    /// Each pixel's first bin. Nearly all pixels have `common_count_` bins, and the others are listed.
    std::vector<std::uint32_t> firsts_;
    std::uint32_t common_count_ = 1;
    std::vector<std::pair<std::size_t, bin_range>> wider_;
    /// The palette's index for each bin of the half plane, which serves the bin's mirror image too.
    cpu::aligned_buffer<std::uint8_t> steps_;
};

class averager {
public:
    averager(half_plane, const bin_groups&);

    void write_means(const float* power, float* means);

private:
    half_plane plane_;
    std::vector<std::uint16_t> rings_;
    std::vector<double> divisors_;
    std::vector<double> sums_;
    std::vector<double> row_;
};

}  // namespace kfft::detail::video
