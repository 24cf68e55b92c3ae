#pragma once

#include <kfft/media.hpp>

#include <utility>

namespace kfft::detail {

/// No unit is so small that it needs more, so what lies beyond is a fault or a marker of missing data.
inline constexpr float largest_sample = 1e16F;
inline constexpr const char* wild_samples_warning =
    "the audio has samples that are NaN, infinite or far too large; they count as silence";

/// Reads stored samples as floats with full scale at 1. Immutable.
class sample_converter {
public:
    /// Throws kfft::error for a format that does not exist. `largest` is at least 1e6. A radio's unsigned samples
    /// have their zero between the two middle values, as at 127.5.
    explicit sample_converter(const audio_format& format, float largest = largest_sample, bool is_radio = false);

    /// Writes block.length samples of one channel. Denormals become 0, and so do NaN, infinities and samples beyond
    /// ±largest; returns false if there was one of the latter.
    bool convert(const audio_block& block, unsigned channel, float* out) const;
    /// The same with every bit of an integer of 32 or of a double.
    void convert(const audio_block& block, unsigned channel, double* out) const;
    /// For a format of floats and a block that is not silent, with every value as it is stored.
    void read_floats(const audio_block& block, unsigned channel, double* out) const;

    struct reading {
        // These move an integer's value to the top of 32 bits, make it signed, and add any half step.
        unsigned shift = 0;
        std::uint32_t sign_flip = 0;
        float largest = 0;
    };

private:
    /// A channel's first sample in a block, and how many samples apart the others lie.
    [[nodiscard]] std::pair<const unsigned char*, std::size_t> locate(const audio_block& block, unsigned channel) const;

    audio_format format_;
    reading reading_;
    bool (*read_)(const unsigned char* first, std::size_t step, std::size_t count, reading, float* out);
};

}  // namespace kfft::detail
