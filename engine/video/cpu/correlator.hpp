#pragma once

#include "fft/cpu/transforms.hpp"
#include "video/cpu/workers.hpp"
#include "video/spectrum.hpp"

#include <vector>

namespace kfft::detail::video {

/// The cross-power spectrum of two frames, and what is read from it. spectrum.hpp defines each step.
class correlator {
public:
    correlator(const workers&, const correlation_weights&);

    /// Both are half planes of pairs.
    void cross_power(const float* now, const float* before);
    [[nodiscard]] correlation_peak find_peak();
    [[nodiscard]] correlation_sums sum_at(float x, float y);

private:
    const workers& workers_;
    std::vector<float> across_;
    std::vector<float> down_;
    cpu::aligned_buffer<float> cross_power_;
    cpu::real_plane<float> inverse_;
    cpu::aligned_buffer<float> correlation_;
    /// Six rows of pairs: the sums down each column, times 1, v and v², for the cosine and the sine of 2πvy.
    std::vector<float> column_sums_;
};

}  // namespace kfft::detail::video
