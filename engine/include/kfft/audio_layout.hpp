#pragma once

#include <kfft/media.hpp>
#include <kfft/option_set.hpp>

#include <cstdint>
#include <memory>
#include <span>

namespace kfft {

namespace detail {
struct numbers_plan;
}

/// The shape and the times of the numbers that some options make of some audio. It plans no transform, so it is quick.
/// Immutable, and cheap to copy.
class KFFT_EXPORT audio_layout {
public:
    /// Throws kfft::error for options that contradict each other or the format.
    audio_layout(const option_set& options, const audio_format& format);
    audio_layout(const audio_layout&);
    audio_layout& operator=(const audio_layout&);
    ~audio_layout();

    /// The options with each automatic value filled in.
    [[nodiscard]] const option_set& options() const;

    /// The sample rate of the analysis: `input-rate`, or else the format's. Sizes, hops and centres count its samples.
    [[nodiscard]] double rate() const;
    [[nodiscard]] std::size_t channels() const;
    /// The centre of each bin or band, in Hz. An energy or a cepstral coefficient has NaN.
    [[nodiscard]] std::span<const double> frequencies() const;
    /// The floats in a frame: channels × frequencies, twice over for complex values.
    [[nodiscard]] std::size_t frame_size() const;
    /// How many frames a whole stream has, of this many samples as they are pushed.
    [[nodiscard]] std::uint64_t frame_count(std::uint64_t samples) const;
    /// The sample on which a frame is centred.
    [[nodiscard]] std::uint64_t centre_of(std::uint64_t frame) const;
    /// The most bytes that one thread's analysis takes, beside its results.
    [[nodiscard]] std::size_t memory() const;

private:
    friend struct detail::numbers_plan;
    std::shared_ptr<const detail::numbers_plan> plan_;
};

}  // namespace kfft
