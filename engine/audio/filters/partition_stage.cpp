#include "audio/filters/partition_stage.hpp"

#include "kernels/simd/filter_kernels.hpp"

#include <array>

namespace kfft::detail {
namespace {

constexpr std::size_t largest_group = 8;
/// The taps in a group, which bound the work at the end of a block.
constexpr std::size_t group_taps = 65536;

}  // namespace

partition_stage::partition_stage(const fitted_response& response, const partition_plan& plan,
                                 const cpu::instruction_set& set)
    : kernels_(*set.floats.filters), routes_(response.routes), channels_(response.channels), size_(plan.size),
      count_(plan.count), group_size_(std::clamp<std::size_t>(group_taps / size_, 2, largest_group)),
      older_groups_((count_ - 1) / group_size_), forward_(cpu::make_real_fft<float>(set, 2 * size_, 1)),
      inverse_(set, 2 * size_, 1), partitions_(response.taps.size() * count_, 2 * padded_bins(2 * size_)),
      spectra_(channels_ * count_, 2 * padded_bins(2 * size_)), sums_(channels_, 2 * padded_bins(2 * size_)),
      results_(channels_, 2 * size_) {
    float* padded = results_[0];
    for (unsigned channel = 0; channel < response.taps.size(); ++channel)
        for (std::size_t index = 0; index < count_; ++index) {
            const std::span<const float> taps = response.part(channel, plan.first_tap + index * size_, size_);
            std::fill(std::ranges::copy(taps, padded).out, padded + size_, 0.0F);
            forward_->to_bins(padded, partitions_[channel * count_ + index]);
        }
    // This has the pages of the scratch mapped before the stream needs them.
    inverse_.run(sums_[0], padded);
}

void partition_stage::add(const planes& lines, std::size_t first, std::size_t count, planes& sums, std::size_t place) {
    while (count != 0) {
        const std::size_t length = std::min(count, size_ - filled_);
        for (unsigned channel = 0; channel < channels_; ++channel)
            add_to(sums[channel] + place, results_[channel] + size_ + filled_, length);
        first += length;
        place += length;
        count -= length;
        filled_ += length;
        sum_older_groups();
        if (filled_ == size_)
            end_block(lines, first);
    }
}

void partition_stage::sum_older_groups() {
    // They are done by the time that the block ends.
    for (; summed_groups_ < older_groups_ && (summed_groups_ + 1) * size_ <= filled_ * (older_groups_ + 1);
         ++summed_groups_)
        for (unsigned channel = 0; channel < channels_; ++channel)
            sum_group(channel, older_groups_ - summed_groups_, summed_groups_ == 0);
}

void partition_stage::end_block(const planes& lines, std::size_t end) {
    for (unsigned channel = 0; channel < channels_; ++channel)
        forward_->to_bins(lines[channel] + end - 2 * size_, spectra_[channel * count_ + newest_]);
    for (unsigned channel = 0; channel < channels_; ++channel) {
        sum_group(channel, 0, older_groups_ == 0);
        inverse_.run(sums_[channel], results_[channel]);
    }
    newest_ = (newest_ == 0 ? count_ : newest_) - 1;
    filled_ = summed_groups_ = 0;
}

void partition_stage::sum_group(unsigned channel, std::size_t group, bool starts) {
    // True stereo has two routes to a channel.
    std::array<const float*, 2 * largest_group> blocks;
    std::array<const float*, 2 * largest_group> partitions;
    std::size_t pairs = 0;
    const std::size_t end = std::min((group + 1) * group_size_, count_);
    for (std::size_t way = channel; way < routes_.size(); way += channels_)
        for (std::size_t index = group * group_size_; index < end; ++index, ++pairs) {
            const std::size_t slot = newest_ + index < count_ ? newest_ + index : newest_ + index - count_;
            blocks[pairs] = spectra_[routes_[way].from * count_ + slot];
            partitions[pairs] = partitions_[routes_[way].through * count_ + index];
        }
    kernels_.sum_products(blocks.data(), partitions.data(), pairs, padded_bins(2 * size_),
                          starts ? nullptr : sums_[channel], sums_[channel]);
}

void partition_stage::reset() {
    spectra_.clear();
    results_.clear();
    newest_ = filled_ = summed_groups_ = 0;
}

}  // namespace kfft::detail
