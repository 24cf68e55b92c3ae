#pragma once

#include "common/float_lanes.hpp"

namespace kfft::detail {

/// The spectrum of I + jQ, from the bins A of I and B of Q: it is A + jB at a positive frequency, and A* + jB* at the
/// negative one. Two real transforms cost about what a complex one does, and every backend has them with the window
/// fused in.
class two_sides {
public:
    /// The complex bins of Q follow those of I.
    two_sides(std::size_t fft_size, const float* bins) : below_(fft_size / 2), above_(fft_size - below_), bins_(bins) {}

    // Both start at the lowest negative frequency.
    void write_complex(float* out) const {
        for_each([out](std::size_t bin, float real, float imaginary) {
            out[2 * bin] = real;
            out[2 * bin + 1] = imaginary;
        });
    }
    void write_power(float* out) const {
        for_each(
            [out](std::size_t bin, float real, float imaginary) { out[bin] = real * real + imaginary * imaginary; });
    }

private:
    template <class Write>
    void for_each(Write write) const {
        vectorised([write, a = bins_, b = bins_ + 2 * below_ + 2, below = below_, above = above_] {
            for (std::size_t k = 0; k < above; ++k)
                write(below + k, a[2 * k] - b[2 * k + 1], b[2 * k] + a[2 * k + 1]);
            for (std::size_t k = 1; k <= below; ++k)
                write(below - k, a[2 * k] + b[2 * k + 1], b[2 * k] - a[2 * k + 1]);
        });
    }

    /// The counts of negative frequencies, and of the others.
    std::size_t below_;
    std::size_t above_;
    const float* bins_;
};

}  // namespace kfft::detail
