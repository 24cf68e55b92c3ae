#pragma once

#include "fft/cpu/aligned_buffer.hpp"
#include "fft/cpu/instruction_set.hpp"
#include "fft/cpu/parallel.hpp"
#include "kernels/simd/frame_kernels.hpp"
#include "video/half_plane.hpp"

namespace kfft::detail::video {

/// What every CPU operation on frames of one size shares: the kernels, the threads, and scratch for each thread.
class workers {
public:
    workers(const cpu::instruction_set& set, half_plane plane, unsigned threads)
        : set_(set), plane_(plane), count_(cpu::useful_threads(threads, sizeof(float) * plane.width * plane.height)),
          line_stride_(cpu::skewed<float>(plane.width + simd::max_lanes)), lines_(2 * line_stride_ * count_) {}

    [[nodiscard]] const cpu::instruction_set& instructions() const { return set_; }
    [[nodiscard]] const simd::float_kernels& floats() const { return set_.floats; }
    [[nodiscard]] const simd::frame_kernels& frames() const { return *set_.floats.frames; }
    /// The columns of the half plane, rounded up to whole vectors.
    [[nodiscard]] std::size_t padded_columns() const {
        const std::size_t lanes = cpu::widest_kernels<float>(set_).lanes;
        return cpu::divide_up(plane_.columns, lanes) * lanes;
    }
    [[nodiscard]] const half_plane& plane() const { return plane_; }
    [[nodiscard]] unsigned count() const { return count_; }

    /// One of a worker's two lines, each with room for a row of floats and a vector more.
    template <class Value = float>
    [[nodiscard]] Value* line(unsigned worker, std::size_t which) const {
        return reinterpret_cast<Value*>(&lines_[(2 * std::size_t{worker} + which) * line_stride_]);
    }

    /// Calls body(row, worker) for each row.
    template <class Body>
    void for_each(std::size_t row_count, Body body) const {
        cpu::parallel_for(row_count, count_, body);
    }

private:
    const cpu::instruction_set& set_;
    half_plane plane_;
    unsigned count_;
    std::size_t line_stride_;
    cpu::aligned_buffer<float> lines_;
};

}  // namespace kfft::detail::video
