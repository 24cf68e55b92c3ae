#include "video/device/general_frames.hpp"

#include <algorithm>
#include <numeric>

namespace kfft::detail::video {
namespace {

/// With zeros after the values, since the kernels read whole vectors.
std::unique_ptr<gpu::buffer> padded_buffer(const gpu::plan_context& context, std::span<const float> values) {
    std::vector<float> padded(values.size() + context.tuned.vector_floats);
    std::ranges::copy(values, padded.begin());
    return context.owner->allocate(padded.size() * sizeof(float), padded.data());
}

double sum_of(std::span<const float> values) {
    return std::accumulate(values.begin(), values.end(), 0.0);
}

}  // namespace

general_frames::general_frames(const std::shared_ptr<gpu::plan_context>& context,
                               std::shared_ptr<const gpu::kernel_set> kernels, std::shared_ptr<gpu::queue> work,
                               const spectrum_setup& setup)
    : kernels_(std::move(kernels)), work_(std::move(work)),
      transform_(context, kernels_, work_, {setup.format.height, setup.format.width}, gpu::transform_kind::real),
      column_weights_(padded_buffer(*context, setup.column_weights)),
      row_weights_(padded_buffer(*context, setup.row_weights)),
      weighted_sums_(padded_buffer(*context, std::vector<float>(setup.format.height))) {
    if (const double total_weight = sum_of(setup.column_weights) * sum_of(setup.row_weights); total_weight != 0)
        mean_scale_ = static_cast<float>(1 / total_weight);
}

void general_frames::enqueue(const device_pixels& pixels, const gpu::buffer& bins, const gpu::buffer* luma_sums) {
    const std::size_t group_size = kernels_->tuned.group_size;
    pixel_job job = pixels.job;
    job.mean_scale = mean_scale_;
    const auto weigh = [&](std::size_t row_count, const gpu::buffer& samples) {
        work_->launch((*kernels_)["weigh_pixels"], {row_count, group_size, group_size * sizeof(float)}, job,
                      {&pixels.components[0].memory, &pixels.components[1].memory, &pixels.components[2].memory,
                       column_weights_.get(), row_weights_.get(), weighted_sums_.get(),
                       // Sums that nobody wants go where the transform is about to write.
                       luma_sums != nullptr ? luma_sums : &bins, &samples});
    };

    job.sums_only = 1;
    if (job.remove_mean != 0 || luma_sums != nullptr)
        weigh(job.height, bins);
    job.sums_only = 0;
    for (std::size_t i = 0; i < transform_.stripes().size(); ++i) {
        const gpu::stripe& next = transform_.stripes()[i];
        job.first_row = next.first_row;
        weigh(next.rows, *next.memory);
        transform_.enqueue_rows(i, bins);
    }
    transform_.enqueue_columns(bins);
}

}  // namespace kfft::detail::video
