#pragma once

#include "fft/cpu/array_fft.hpp"
#include "video/cpu/workers.hpp"
#include "video/spectrum.hpp"

#include <vector>

namespace kfft::detail::video {

/// The cross-power spectrum of two frames, and what is read from it. spectrum.hpp defines each step. It keeps only the
/// bins that have a weight, so the correlation that it searches is sampled more coarsely than the frames are.
class correlator {
public:
    correlator(const workers&, const correlation_weights&);

    /// Takes a tile of the next frame. Different tiles may come at once.
    void take(const simd::spectrum_tile&) const;
    [[nodiscard]] correlation_peak find_peak();
    [[nodiscard]] correlation_sums sum_at(float x, float y, float blur);

private:
    /// A peak between the samples of the correlation.
    struct summit {
        double x = 0;
        double y = 0;
        double height = 0;
    };

    [[nodiscard]] summit summit_near(std::size_t x, std::size_t y) const;

    const workers& workers_;
    /// The size of the correlation, and of its half plane.
    half_plane kept_;
    std::vector<std::uint32_t> source_rows_;
    std::vector<float> row_weights_;
    std::vector<float> column_weights_;
    cpu::aligned_buffer<float> earlier_;
    cpu::aligned_buffer<float> cross_power_;
    cpu::array_fft<float> inverse_;
    cpu::aligned_buffer<float> correlation_;
    std::vector<float> row_peaks_;
    /// Six rows of pairs: the sums down each column, times 1, v and v², for the cosine and the sine of 2πvy.
    std::vector<float> column_sums_;
};

}  // namespace kfft::detail::video
