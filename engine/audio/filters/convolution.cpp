#include "audio/filters/convolution.hpp"

#include "kernels/simd/filter_kernels.hpp"

#include <bit>
#include <cmath>

namespace kfft::detail {
namespace {

constexpr std::size_t head_taps = 128;
constexpr double growth = 8;
/// The transforms of a longer partition would take too much of one short block's time.
constexpr std::size_t longest_partition = 32768;

/// The sizes grow by even factors near `growth`, at which a stage's transforms cost about as much as its products.
std::vector<partition_plan> plans_for(std::size_t taps, std::size_t delay) {
    if (delay != 0)
        return {{0, delay, cpu::divide_up(taps, delay)}};
    std::vector<partition_plan> plans;
    for (std::size_t size = head_taps; taps > std::max(size, 2 * head_taps);) {
        const double octaves = std::log2(double(taps) / double(size));
        const double stages = std::round(octaves / std::log2(growth));
        const std::size_t next = stages <= 1 || size == longest_partition
                                     ? taps
                                     : std::min(size << std::lround(octaves / stages), longest_partition);
        plans.push_back({size, size, cpu::divide_up(next, size) - 1});
        size = next;
    }
    return plans;
}

}  // namespace

std::size_t quickest_delay(std::size_t taps) {
    if (taps <= head_taps)
        return 0;
    const std::size_t whole = std::bit_ceil(taps);
    // Measured: past the second cache, more partitions cost less than longer transforms.
    return std::max({std::clamp<std::size_t>(whole, 1024, 8192), std::min<std::size_t>(whole / 2, 65536), whole / 16});
}

convolution::convolution(const fitted_response& response, std::size_t delay, const cpu::instruction_set& set)
    : kernels_(*set.floats.filters), routes_(response.routes), channels_(response.channels),
      latency_(delay + response.lead), tail_(response.length() - 1 - response.lead) {
    const std::vector<partition_plan> plans = plans_for(response.length(), delay);
    stages_.reserve(plans.size());
    for (const partition_plan& plan : plans)
        stages_.emplace_back(response, plan, set);

    head_length_ = plans.empty() ? cpu::divide_up(response.length(), simd::direct_tap_step) * simd::direct_tap_step
                                 : plans.front().first_tap;
    head_ = planes(response.taps.size(), head_length_);
    for (unsigned channel = 0; channel < response.taps.size(); ++channel)
        std::ranges::copy(response.part(channel, 0, head_length_), head_[channel]);

    const std::size_t longest = plans.empty() ? 0 : plans.back().size;
    history_ = cpu::divide_up(std::max({longest, head_length_, latency_}), simd::widest_floats) * simd::widest_floats;
    period_ = std::max(longest, 2 * filter_piece);
    lines_ = planes(channels_, history_ + period_ + simd::widest_floats);
}

void convolution::run(const planes& in, std::size_t length, planes& wet, planes* dry) {
    for (std::size_t done = 0; done != length;) {
        const std::size_t count = std::min(length - done, period_ - filled_);
        const std::size_t first = history_ + filled_;
        for (unsigned channel = 0; channel < channels_; ++channel) {
            std::copy_n(in[channel] + done, count, lines_[channel] + first);
            std::fill_n(wet[channel] + done, count, 0.0F);
            if (dry != nullptr)
                std::copy_n(lines_[channel] + first - latency_, count, (*dry)[channel] + done);
        }
        if (head_length_ != 0)
            for (const auto& [from, to, through] : routes_)
                kernels_.add_convolved(lines_[from] + first, count, head_[through], head_length_, wet[to] + done);
        for (partition_stage& stage : stages_)
            stage.add(lines_, first, count, wet, done);
        done += count;
        filled_ = (filled_ + count) & (period_ - 1);
        for (unsigned channel = 0; filled_ == 0 && channel < channels_; ++channel)
            std::copy_n(lines_[channel] + period_, history_, lines_[channel]);
    }
}

void convolution::reset() {
    for (partition_stage& stage : stages_)
        stage.reset();
    lines_.clear();
    filled_ = 0;
}

}  // namespace kfft::detail
