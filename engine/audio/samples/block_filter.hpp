#pragma once

#include "audio/samples/sample_line.hpp"
#include "audio/samples/sinc_filter.hpp"
#include "fft/cpu/real_fft.hpp"
#include "fft/cpu/real_inverse.hpp"

namespace kfft::detail {

/// The sizes of a block_filter, in samples.
struct block_sizes {
    /// The filter passes nothing above half the lower rate.
    block_sizes(const sinc_filter& filter, unsigned rate, unsigned new_rate);

    /// A block goes into a transform of one size and comes out of the other, so the rate changes by their ratio.
    std::size_t in;
    std::size_t out;
    /// Where the transforms for that would be slow, the ratio is a power of two that leaves the result oversampled.
    bool reaches_new_rate;
    /// What is spoilt at each end of the block that goes in.
    std::size_t margin;

    [[nodiscard]] std::size_t hop() const { return in - 2 * margin; }
    /// The margin of the block that comes out.
    [[nodiscard]] std::size_t spoilt() const { return margin * out / in; }
};

/// Applies a long filter by overlap-save, and on the way changes the rate. One thread at a time.
class block_filter {
public:
    block_filter(const sinc_filter& filter, const block_sizes& sizes, const cpu::instruction_set& set);

    /// Adds to `out` what the whole blocks of `in` give, and drops what is no longer needed. The first sample of the
    /// result lies one margin after the first of `in`. `out` needs the spoilt samples as slack.
    void run(sample_line& in, sample_line& out);

private:
    struct response;

    block_sizes sizes_;
    std::shared_ptr<const response> response_;
    std::unique_ptr<cpu::real_fft<float>> forward_;
    cpu::real_inverse<float> inverse_;
    aligned_floats bins_;
    aligned_floats covered_;
};

}  // namespace kfft::detail
