#pragma once

#include <kfft/audio_analyser.hpp>

#include <optional>
#include <vector>

namespace kfft::detail {

/// Finds where a stream's spectrum drops steeply to next to nothing, as it does at a lossy encoder's low-pass filter.
/// One thread at a time.
class cliff_finder {
public:
    explicit cliff_finder(const audio_format& format);

    /// Takes the whole block.
    void push(audio_block block);
    /// In Hz, the same at any gain: the highest such cliff that has sound under it, or else the lowest of the faint
    /// ones. One next to half the sample rate is any converter's filter, and does not count.
    [[nodiscard]] std::optional<double> cutoff() const;

private:
    void add_frame();

    audio_analyser analyser_;
    std::vector<float> frame_;
    /// For each bin, over the frames that are not silent: the sum of its power, and the sum of its logarithm.
    std::vector<double> power_sums_;
    std::vector<double> log_sums_;
    std::size_t frames_ = 0;
    /// The power of the strongest bin so far.
    float loudest_ = 0;
};

}  // namespace kfft::detail
