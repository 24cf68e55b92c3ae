#pragma once

#include "fft/device/fused_plan.hpp"
#include "video/device/device_rows.hpp"

namespace kfft::detail::video {

/// Where frame_rows writes, for the results that its job names. The others may be null.
struct row_buffers {
    const gpu::buffer* bins = nullptr;
    const gpu::buffer* power = nullptr;
    const gpu::buffer* palette = nullptr;
    const gpu::buffer* output = nullptr;
};

/// A frame's transform in two launches, built for its size and its pixel format. One thread at a time.
class fused_frames {
public:
    /// Null if the fused kernels cannot take such frames on this device.
    [[nodiscard]] static std::unique_ptr<fused_frames> make(const gpu::plan_context&, const spectrum_setup&);
    fused_frames(gpu::device& owner, std::unique_ptr<gpu::fused_kernels> kernels, const spectrum_setup&);

    /// How many floats enqueue_columns writes to `luma_sums`, which may be null unless the setup measures luma.
    [[nodiscard]] std::size_t luma_sum_count() const { return kernels_->columns.shape.groups; }
    void enqueue_columns(gpu::queue& work, const device_pixels& pixels, const gpu::buffer* luma_sums);
    /// Any number of these may follow.
    void enqueue_rows(gpu::queue& work, const spectrum_job& job, const row_buffers& buffers);

private:
    std::unique_ptr<gpu::fused_kernels> kernels_;
    /// Those of the columns, those of the rows, and then the window's leaks.
    std::unique_ptr<gpu::buffer> weights_;
};

}  // namespace kfft::detail::video
