// The operations that reduce a spectrum to a few numbers, of which only those come back.
#pragma once

#include "video/device/half_spectrum.hpp"

namespace kfft::detail::video {

/// The mean power of groups of bins. One thread at a time.
class power_means {
public:
    power_means(const gpu::plan_context& context, timeline& time, shape size, const bin_groups& groups);

    void enqueue(half_spectrum::level_source levels, float* means);

private:
    timeline& time_;
    gpu::kernel_set kernels_;
    measure_job job_;
    std::size_t part_count_;
    std::size_t sums_in_part_;
    std::unique_ptr<gpu::buffer> ring_starts_;
    std::unique_ptr<gpu::buffer> parts_;
    small_result sums_;
};

/// The cross-power of two frames, and what phase correlation asks of it. One thread at a time.
class device_correlator {
public:
    /// `inverse` is a real plan of the frames' size on the timeline's queue, and must outlive this.
    device_correlator(const gpu::plan_context& context, timeline& time, gpu::transform_plan& inverse,
                      const correlation_weights& weights);

    void cross_power(const gpu::buffer& bins, const gpu::buffer& earlier_bins);
    void find_peak(correlation_peak* peak);
    void sum_at(float x, float y, float blur, correlation_sums* sums);

private:
    timeline& time_;
    gpu::transform_plan& inverse_;
    gpu::kernel_set kernels_;
    measure_job job_;
    std::size_t sum_groups_;
    std::unique_ptr<gpu::buffer> weights_;
    std::unique_ptr<gpu::buffer> cross_;
    small_result highest_;
    small_result sums_;
};

}  // namespace kfft::detail::video
