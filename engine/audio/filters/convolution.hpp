#pragma once

#include "audio/filters/partition_stage.hpp"

namespace kfft::detail {

/// The delay at which sound that is not live is convolved most quickly with so many taps.
[[nodiscard]] std::size_t quickest_delay(std::size_t taps);

/// Convolves a stream with one response. With no delay, the first taps are applied directly, and each stage of
/// partitions starts as far into the response as its blocks are long, which hides the wait for them. One thread at a
/// time.
class convolution {
public:
    /// `delay` is 0 or a power of two, and then the one size of partition.
    convolution(const fitted_response& response, std::size_t delay, const cpu::instruction_set& set);

    /// Takes at most a filter_piece. `dry` may be null, and gets the input as late as `wet`. Either may be the input.
    void run(const planes& in, std::size_t length, planes& wet, planes* dry);
    void reset();

    [[nodiscard]] std::size_t latency() const { return latency_; }
    [[nodiscard]] std::size_t tail() const { return tail_; }

private:
    const simd::filter_kernels& kernels_;
    std::vector<fitted_response::route> routes_;
    unsigned channels_;
    std::size_t latency_;
    std::size_t tail_;
    std::size_t head_length_ = 0;
    planes head_{0, 0};
    std::vector<partition_stage> stages_;
    /// Each channel's line holds `history_` samples and then a period, which is whole blocks of every stage.
    std::size_t history_ = 0;
    std::size_t period_ = 0;
    planes lines_{0, 0};
    std::size_t filled_ = 0;
};

}  // namespace kfft::detail
