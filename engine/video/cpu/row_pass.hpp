#pragma once

#include "fft/cpu/real_fft.hpp"
#include "video/cpu/column_pass.hpp"
#include "video/spectrum.hpp"

#include <vector>

namespace kfft::detail::video {

/// Takes a frame from its stored pixels to the transforms of its rows. Each row is converted, windowed and transformed
/// while it is in the cache.
class row_pass {
public:
    row_pass(const workers&, const spectrum_setup&);

    void run(const source_frame&, const column_pass& to);
    /// Of the last frame, if the setup asks for it.
    [[nodiscard]] float mean_luma() const { return mean_luma_; }

private:
    /// Without the black level, which the caller subtracts.
    void read_luma(const source_frame&, std::size_t y, float* luma) const;
    /// Notes the plain mean, and returns the weighted one, in steps of `unit_`.
    float measure_means(const source_frame&);

    const workers& workers_;
    video_format format_;
    bool remove_mean_;
    /// Whether luma is a plane of bytes, as most video has it. Those are read as they are, and scaled later.
    bool has_bytes_;
    /// The luma that a value of 1 stands for, once a row is read.
    float unit_;
    cpu::aligned_buffer<float> column_weights_;
    std::vector<float> row_weights_;
    double total_weight_;
    std::vector<double> weighted_sums_;
    /// Empty unless the plain mean is wanted.
    std::vector<float> ones_;
    std::vector<double> plain_sums_;
    float mean_luma_ = 0;
    std::vector<std::unique_ptr<cpu::real_fft<float>>> transforms_;
};

}  // namespace kfft::detail::video
