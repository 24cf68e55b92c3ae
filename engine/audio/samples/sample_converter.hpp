#pragma once

#include <kfft/media.hpp>

namespace kfft::detail {

/// Reads stored samples as floats with full scale at 1. Immutable.
class sample_converter {
public:
    /// Throws kfft::error for a format that does not exist.
    explicit sample_converter(const audio_format& format);

    /// Writes block.length samples of one channel. Denormals become 0, and so do NaN, infinities and samples beyond
    /// ±1e6; returns false if there was one of the latter.
    bool convert(const audio_block& block, unsigned channel, float* out) const;

    /// Moves an integer's value to the top of 32 bits and makes it signed.
    struct alignment {
        unsigned shift = 0;
        std::uint32_t sign_flip = 0;
    };

private:
    audio_format format_;
    alignment alignment_;
    bool (*read_)(const unsigned char* first, std::size_t step, std::size_t count, alignment, float* out);
};

}  // namespace kfft::detail
