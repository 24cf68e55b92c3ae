#pragma once

#include "audio/samples/block_filter.hpp"
#include "audio/samples/polyphase.hpp"

#include <optional>

namespace kfft::detail {

/// How one rate becomes another. It makes no table, so it is quick.
///
/// The short filters of FFmpeg and torchaudio are applied as they stand. soxr's has hundreds of taps, so it goes
/// through the FFT, and a short one interpolates the result if that does not have the new rate yet.
struct resampling_plan {
    resampling_plan(resampler_style style, unsigned from, unsigned to);

    /// How many samples, from its own time on, a value waits for.
    [[nodiscard]] std::size_t wait() const;
    /// The most samples that should be added at once.
    [[nodiscard]] std::size_t longest_run() const;
    /// The bytes that a channel takes at most.
    [[nodiscard]] double memory() const;

    unsigned rate;
    unsigned new_rate;
    /// Whether the ends are mirrored, where otherwise silence lies beyond them.
    bool mirrors;
    sinc_filter filter;
    std::optional<block_sizes> blocks;
    /// The filter itself, unless there are blocks.
    std::optional<sinc_filter> short_filter;
};

/// Takes one channel to another rate. Value n lies at the time n / new_rate, and how the samples are cut changes no
/// byte. One thread at a time.
class channel_resampler {
public:
    channel_resampler(const resampling_plan& plan, const cpu::instruction_set& set);

    /// Gives the place of `count` more samples, for the caller to write.
    [[nodiscard]] float* extend(std::size_t count);
    /// Gives the values that the samples so far have made ready. Valid until the next call.
    [[nodiscard]] std::span<const float> take();
    /// Ends the stream and gives the rest. Call reset() before extending it again.
    [[nodiscard]] std::span<const float> finish();
    void reset();

private:
    void mirror_start();
    void drop_used();
    [[nodiscard]] std::span<const float> values_up_to(std::uint64_t end);

    resampling_plan plan_;
    std::int64_t side_;
    /// Null if there is no short filter.
    std::shared_ptr<const polyphase> phases_;
    std::optional<block_filter> blocks_;
    /// What the block filter reads, and what the short filter does.
    sample_line unfiltered_{0};
    sample_line line_;
    aligned_floats values_;
    std::int64_t length_ = 0;
    std::uint64_t given_ = 0;
};

}  // namespace kfft::detail
