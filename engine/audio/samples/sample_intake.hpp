#pragma once

#include "options/audio_parts.hpp"

#include <kfft/warnings.hpp>

#include <cstdint>
#include <functional>
#include <memory>

namespace kfft::detail {

/// How many samples at the rate of the analysis a whole stream of this many stored ones gives.
[[nodiscard]] std::uint64_t converted_length(const input_part& input, std::uint64_t stored);
/// The most samples by which the conversion is behind the stream, at the rate of the analysis.
[[nodiscard]] KFFT_EXPORT std::size_t conversion_delay(const input_part& input);
/// The bytes that a sample_intake takes at most.
[[nodiscard]] double conversion_memory(const input_part& input);

/// The way into an analysis, which brings stored samples to its rate. If they have that already, it passes them on as
/// they are. One thread at a time.
class KFFT_EXPORT sample_intake {
public:
    /// What the samples go to, in input_part::format.
    struct analysis {
        /// Takes as much of the block as there is room for and returns that length.
        std::function<std::size_t(const audio_block&)> push;
        std::function<void()> finish;
    };

    sample_intake(const input_part& input, const warning_list& warnings, analysis target);
    ~sample_intake();

    /// Takes as much of the block as there is room for and returns that length. There is room if the analysis has some.
    [[nodiscard]] std::size_t push(const audio_block& block);
    /// Ends the stream with this many zeros, which count at the rate of the analysis.
    void finish(std::uint64_t zeros = 0);
    /// Hands the analysis what waits for it. Call it whenever that has run out of samples, until it gives false.
    [[nodiscard]] bool feed();
    /// For an analysis that always has room.
    void feed_all() {
        while (feed()) {
        }
    }
    void reset();

    /// The samples that the analysis has had or is sure to get, and that many once the stream is finished.
    [[nodiscard]] std::uint64_t length() const { return length_; }
    [[nodiscard]] std::uint64_t final_length() const;

private:
    class conversion;

    analysis target_;
    /// Null if the rates are the same.
    std::unique_ptr<conversion> conversion_;
    audio_block waiting_;
    std::uint64_t length_ = 0;
    std::uint64_t zeros_ = 0;
    /// A finished stream still owes the resampler's last values, then the zeros, and then the end itself.
    enum class stage { open, owes_tail, owes_zeros, owes_end, ended } stage_ = stage::open;
};

}  // namespace kfft::detail
