#pragma once

#include "audio/filters/fitted_response.hpp"
#include "audio/filters/planes.hpp"
#include "fft/cpu/real_fft.hpp"
#include "fft/cpu/real_inverse.hpp"

namespace kfft::detail {

/// A stretch of a response, cut into partitions of one size.
struct partition_plan {
    std::size_t first_tap;
    /// A power of two.
    std::size_t size;
    std::size_t count;
};

/// Convolves with that stretch by overlap-save, one block of a partition's size late. Each block is transformed once,
/// and its spectrum meets the partitions one after another. One thread at a time.
class partition_stage {
public:
    partition_stage(const fitted_response& response, const partition_plan& plan, const cpu::instruction_set& set);

    /// Adds the results for the samples from `first` on in each channel's line to `sums`, from `place` on. The lines
    /// hold two blocks up to each block's end.
    void add(const planes& lines, std::size_t first, std::size_t count, planes& sums, std::size_t place);
    void reset();

private:
    void end_block(const planes& lines, std::size_t end);
    void sum_older_groups();
    /// Adds the products for one output and one group of partitions to its sum, or starts that sum.
    void sum_group(unsigned channel, std::size_t group, bool starts);

    const simd::filter_kernels& kernels_;
    std::vector<fitted_response::route> routes_;
    unsigned channels_;
    std::size_t size_;
    std::size_t count_;
    /// Partitions whose products are summed in one pass. Only the first group needs the newest block, so the others are
    /// spread over the block before, and no call is much slower than the rest.
    std::size_t group_size_;
    std::size_t older_groups_;
    std::unique_ptr<cpu::real_fft<float>> forward_;
    cpu::real_inverse<float> inverse_;
    /// A row for each partition of each of the response's channels, and one for each of as many blocks of each channel.
    planes partitions_;
    planes spectra_;
    planes sums_;
    planes results_;
    /// Where the spectrum of the block that is under way will go.
    std::size_t newest_ = 0;
    std::size_t filled_ = 0;
    std::size_t summed_groups_ = 0;
};

}  // namespace kfft::detail
