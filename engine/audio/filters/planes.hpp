#pragma once

#include "common/float_lanes.hpp"
#include "fft/cpu/aligned_buffer.hpp"
#include "kernels/simd/float_kernels.hpp"

#include <algorithm>
#include <functional>

namespace kfft::detail {

/// The most samples of a channel that a filter works on at once.
inline constexpr std::size_t filter_piece = 1024;

/// The bins of a real transform of this size, rounded up to whole vectors.
[[nodiscard]] constexpr std::size_t padded_bins(std::size_t size) {
    return cpu::divide_up(size / 2 + 1, simd::widest_floats) * simd::widest_floats;
}

/// Aligned rows of floats that start at 0, such as one for each channel. They do not compete for cache sets.
class planes {
public:
    planes(std::size_t count, std::size_t length) : stride_(cpu::skewed<float>(length)), values_(count * stride_) {}

    [[nodiscard]] float* operator[](std::size_t index) { return values_.data() + index * stride_; }
    [[nodiscard]] const float* operator[](std::size_t index) const { return values_.data() + index * stride_; }
    [[nodiscard]] std::size_t stride() const { return stride_; }
    void clear() { std::fill(values_.begin(), values_.end(), 0.0F); }

private:
    std::size_t stride_;
    aligned_floats values_;
};

inline void add_to(float* __restrict sums, const float* __restrict values, std::size_t count) {
    vectorised([=] { std::transform(sums, sums + count, values, sums, std::plus{}); });
}

inline void scale_by(const float* values, const float* gains, std::size_t count, float* out) {
    vectorised([=] { std::transform(values, values + count, gains, out, std::multiplies{}); });
}

}  // namespace kfft::detail
