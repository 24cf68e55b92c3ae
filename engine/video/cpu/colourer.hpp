#pragma once

#include "video/cpu/column_pass.hpp"
#include "video/spectrum.hpp"

#include <vector>

namespace kfft::detail::video {

/// Takes a frame's half plane, and then writes its centred picture.
class colourer {
public:
    colourer(const workers&, const colouring&);

    [[nodiscard]] bool shows_phase() const { return phase_; }
    void take_levels(const float* power);
    void take_levels(column_pass& columns);
    /// The bins must stay until they are written.
    void take_phases(const float* bins) { bins_ = bins; }

    void write(rows target) const;
    void write(const page& around, const std::function<void(const stripe&)>& complete);

private:
    // These two give the palette's index for each bin of a picture's row, in the worker's second line.
    const std::uint8_t* level_steps(bin_range rows, unsigned worker) const;
    const std::uint8_t* phase_steps(bin_range rows, unsigned worker) const;
    void write_row(std::size_t y, unsigned worker, std::uint32_t* pixels) const;

    const workers& workers_;
    bool phase_;
    float low_;
    float steps_per_unit_;
    simd::split_palette palette_{};
    std::vector<bin_range> rows_;
    std::size_t pixel_count_;
    /// Each pixel's first bin. Nearly all pixels have `common_count_` bins, and the others are listed.
    std::vector<simd::byte_picks> firsts_;
    std::uint32_t common_count_ = 1;
    std::vector<std::pair<std::size_t, bin_range>> wider_;
    /// The palette's index for each bin of the half plane, which serves the bin's mirror image too.
    cpu::aligned_buffer<std::uint8_t> steps_;
    const float* bins_ = nullptr;
    /// For each worker, a byte for each pixel of a row, and a stripe of a page of this width.
    cpu::aligned_buffer<std::uint8_t> picked_;
    /// For each worker, the stripe after its latest.
    std::vector<std::size_t> next_pairs_;
    cpu::aligned_buffer<std::uint32_t> stripes_;
    std::size_t page_width_ = 0;
};

}  // namespace kfft::detail::video
