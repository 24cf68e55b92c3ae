#pragma once

#include "fft/device/transform_plan.hpp"
#include "video/device/device_rows.hpp"

namespace kfft::detail::video {

/// A frame's transform through the general kernels, which take any size and pixel format. One thread at a time.
class general_frames {
public:
    /// `kernels` include line_kernels() and weigh_pixels.
    general_frames(const std::shared_ptr<gpu::plan_context>& context, std::shared_ptr<const gpu::kernel_set> kernels,
                   std::shared_ptr<gpu::queue> work, const spectrum_setup& setup);

    /// A buffer that can take the bins.
    [[nodiscard]] const gpu::buffer& spare_bins() const { return transform_.bins(); }
    /// Writes the half spectrum and, unless `luma_sums` is null, a float for each row.
    void enqueue(const device_pixels& pixels, const gpu::buffer& bins, const gpu::buffer* luma_sums);

private:
    std::shared_ptr<const gpu::kernel_set> kernels_;
    std::shared_ptr<gpu::queue> work_;
    gpu::transform_plan transform_;
    std::unique_ptr<gpu::buffer> column_weights_;
    std::unique_ptr<gpu::buffer> row_weights_;
    std::unique_ptr<gpu::buffer> weighted_sums_;
    float mean_scale_ = 0;
};

}  // namespace kfft::detail::video
