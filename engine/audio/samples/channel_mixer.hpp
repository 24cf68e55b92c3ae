#pragma once

#include "audio/samples/sample_converter.hpp"
#include "common/float_lanes.hpp"
#include "options/audio_parts.hpp"

#include <optional>
#include <string>

namespace kfft::detail {

/// Reads the channels that are transformed as floats: each of the input's, one of them, or their mix. One thread at a
/// time.
class channel_mixer {
public:
    /// Samples beyond ±largest count as silence.
    explicit channel_mixer(const channel_part& part, float largest = largest_sample);

    /// Writes block.length samples of one such channel.
    void read(const audio_block& block, unsigned channel, float* out);
    /// Tells, once, of samples that were counted as silence.
    [[nodiscard]] std::optional<std::string> take_warning();

private:
    void mix(const audio_block& block, float* out);

    sample_converter converter_;
    unsigned first_channel_;
    std::vector<float> shares_;
    aligned_floats other_channel_;
    bool all_valid_ = true;
    bool warned_ = false;
};

}  // namespace kfft::detail
