#pragma once

#include "audio/framer.hpp"
#include "audio/sample_converter.hpp"

#include <optional>
#include <string>

namespace kfft::detail {

/// Stored samples in, transform input out: converts, downmixes, frames, detrends and pre-emphasises, but applies no
/// window. Used like audio_analyser. One thread at a time.
class window_stream {
public:
    window_stream(const analysis_settings& resolved, const audio_format& format);

    /// Takes as much of the block as there is room for and returns that length.
    [[nodiscard]] std::size_t push(const audio_block& block);
    void finish() { framer_.finish(); }
    /// Moves to the next frame, or returns false if it needs more samples.
    [[nodiscard]] bool next() { return framer_.next(); }
    /// fft-size samples of the current frame, with zeros around a shorter window. Valid until the next call.
    [[nodiscard]] const float* samples(std::size_t channel);
    void reset() { framer_.reset(); }

    /// 1 for a downmix, else the input's.
    [[nodiscard]] std::size_t channels() const { return framer_.channels(); }
    [[nodiscard]] const framing& layout() const { return framer_.layout(); }
    /// Tells, once, of samples that were counted as silence.
    [[nodiscard]] std::optional<std::string> take_warning();

private:
    void add_other_channels(const audio_block& block);

    sample_converter converter_;
    framer framer_;
    unsigned input_channels_;
    bool remove_mean_;
    float pre_emphasis_;
    /// Empty when windows need no change and are read in place.
    aligned_floats frame_;
    aligned_floats other_channel_;
    bool all_valid_ = true;
    bool warned_ = false;
};

}  // namespace kfft::detail
