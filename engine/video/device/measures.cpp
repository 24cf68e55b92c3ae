#include "video/device/measures.hpp"

#include <algorithm>

namespace kfft::detail::video {
namespace {

constexpr std::size_t correlation_sum_count = 6;

std::size_t divide_up(std::size_t count, std::size_t size) {
    return (count + size - 1) / size;
}

gpu::kernel_set build_kernels(const gpu::plan_context& context, std::vector<const char*> names) {
    gpu::tuning scalar = context.tuned;
    scalar.vector_floats = 1;
    return {*context.owner,
            scalar,
            gpu::precision::f32,
            {{kernel_text::video_basics, {}}, {kernel_text::measure, std::move(names)}}};
}

measure_job job_for(shape size, std::size_t ring_count = 0) {
    measure_job job{};
    job.width = size.cols;
    job.height = size.rows;
    job.ring_count = ring_count;
    return job;
}

template <class Value>
std::unique_ptr<gpu::buffer> to_device(gpu::device& owner, const std::vector<Value>& values) {
    return owner.allocate(values.size() * sizeof(Value), values.data());
}

/// As sum_power reads them.
std::vector<unsigned> ring_starts_of(const measure_job& job, std::span<const std::uint16_t> rings) {
    const std::size_t count = job.width / 2 + 1;
    std::vector<unsigned> starts;
    for (std::size_t down = 0; down <= job.height / 2; ++down)
        for (unsigned ring = 0, across = 0; ring <= job.ring_count; ++ring) {
            while (across < count && rings[down * count + across] < ring)
                ++across;
            starts.push_back(across);
        }
    return starts;
}

timeline::delivery dividing_by(std::span<const double> given) {
    return [divisors = std::vector(given.begin(), given.end())](const std::byte* bytes, void* means) {
        std::transform(divisors.begin(), divisors.end(), reinterpret_cast<const float*>(bytes),
                       static_cast<float*>(means),
                       [](double divisor, float sum) { return static_cast<float>(sum / divisor); });
    };
}

timeline::delivery choosing_peak(shape size, std::size_t candidates) {
    return [=](const std::byte* bytes, void* peak) {
        const std::span found(reinterpret_cast<const highest_value*>(bytes), candidates);
        const highest_value best = std::ranges::max(found, [](highest_value a, highest_value b) {
            return a.value < b.value || (a.value == b.value && a.index > b.index);
        });
        const auto shift = [](std::size_t index, std::size_t side) {
            return static_cast<float>(index) - static_cast<float>(2 * index > side ? side : 0);
        };
        *static_cast<correlation_peak*>(peak) = {shift(best.index % size.cols, size.cols),
                                                 shift(best.index / size.cols, size.rows)};
    };
}

timeline::delivery adding_sums(std::size_t groups) {
    return [=](const std::byte* bytes, void* sums) {
        const auto total = [&](std::size_t which) {
            double sum = 0;
            for (std::size_t group = 0; group < groups; ++group)
                sum += reinterpret_cast<const float*>(bytes)[group * correlation_sum_count + which];
            return static_cast<float>(sum);
        };
        *static_cast<correlation_sums*>(sums) = {total(0), total(1), total(2), total(3), total(4), total(5)};
    };
}

}  // namespace

power_means::power_means(const gpu::plan_context& context, timeline& time, shape size, const bin_groups& groups)
    : time_(time), kernels_(build_kernels(context, {"sum_power", "add_parts"})),
      job_(job_for(size, groups.divisors.size() - (size.cols / 2 + 1) - (size.rows / 2 + 1))),
      part_count_(divide_up(size.rows / 2 + 1, distances_per_group)),
      sums_in_part_(size.cols / 2 + 1 + job_.ring_count),
      ring_starts_(to_device(time.owner(), ring_starts_of(job_, groups.rings))),
      parts_(time.owner().allocate(part_count_ * sums_in_part_ * sizeof(float))),
      sums_(time, groups.divisors.size() * sizeof(float), dividing_by(groups.divisors)) {}

void power_means::enqueue(half_spectrum::level_source levels, float* means) {
    const std::size_t group = kernels_.tuned.group_size;
    job_.has_power = levels.has_power;
    time_.work()->launch(kernels_["sum_power"], {part_count_, group, group * sizeof(float)}, job_,
                         {levels.memory, levels.memory, ring_starts_.get(), parts_.get(), &sums_.memory()});
    time_.work()->launch(kernels_["add_parts"], {divide_up(sums_in_part_, group), group}, job_,
                         {parts_.get(), &sums_.memory()});
    sums_.fetch(means);
}

device_correlator::device_correlator(const gpu::plan_context& context, timeline& time, gpu::transform_plan& inverse,
                                     const correlation_weights& weights)
    : time_(time), inverse_(inverse),
      kernels_(build_kernels(context, {"cross_power", "find_highest", "sum_correlation"})),
      job_(job_for(inverse.size())), sum_groups_(divide_up(job_.height, correlation_rows)),
      cross_(time.owner().allocate(inverse.size().half_size() * 2 * sizeof(float))),
      highest_(time, inverse.stripes().size() * search_groups * sizeof(highest_value),
               choosing_peak(inverse.size(), inverse.stripes().size() * search_groups)),
      sums_(time, sum_groups_ * correlation_sum_count * sizeof(float), adding_sums(sum_groups_)) {
    std::vector<float> both(weights.across.begin(), weights.across.begin() + job_.width / 2 + 1);
    both.insert(both.end(), weights.down.begin(), weights.down.end());
    weights_ = to_device(time.owner(), both);
}

void device_correlator::cross_power(const gpu::buffer& bins, const gpu::buffer& earlier_bins) {
    time_.work()->launch(kernels_["cross_power"], {job_.height, kernels_.tuned.group_size}, job_,
                         {&bins, &earlier_bins, weights_.get(), cross_.get()});
}

void device_correlator::find_peak(correlation_peak* peak) {
    const std::size_t group = kernels_.tuned.group_size;
    inverse_.enqueue_inverse(*cross_);
    measure_job job = job_;
    for (const gpu::stripe& each : inverse_.stripes()) {
        job.count = each.rows * job.width;
        job.first_index = each.first_row * job.width;
        time_.work()->launch(kernels_["find_highest"], {search_groups, group, group * sizeof(highest_value)}, job,
                             {each.memory.get(), &highest_.memory()});
        job.first_result += search_groups;
    }
    highest_.fetch(peak);
}

void device_correlator::sum_at(float x, float y, float blur, correlation_sums* sums) {
    const std::size_t group = kernels_.tuned.group_size;
    measure_job job = job_;
    job.x = x;
    job.y = y;
    job.blur = blur;
    time_.work()->launch(kernels_["sum_correlation"],
                         {sum_groups_, group, (2 * std::size_t{correlation_rows} + group) * sizeof(float)}, job,
                         {cross_.get(), &sums_.memory()});
    sums_.fetch(sums);
}

}  // namespace kfft::detail::video
