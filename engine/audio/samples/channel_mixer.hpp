#pragma once

#include "audio/samples/sample_converter.hpp"
#include "common/float_lanes.hpp"
#include "options/audio_parts.hpp"

#include <kfft/warnings.hpp>

namespace kfft::detail {

/// Reads the channels that are transformed as floats: each of the input's, one of them, or their mix. One thread at a
/// time.
class channel_mixer {
public:
    /// Samples beyond ±largest count as silence, with a warning.
    channel_mixer(const channel_part& part, const warning_list& warnings, float largest = largest_sample);

    /// Writes block.length samples of one such channel.
    void read(const audio_block& block, unsigned channel, float* out);

private:
    void convert(const audio_block& block, unsigned channel, float* out);
    void mix(const audio_block& block, float* out);

    sample_converter converter_;
    unsigned first_channel_;
    std::vector<float> shares_;
    aligned_floats other_channel_;
    warning_list warnings_;
};

}  // namespace kfft::detail
