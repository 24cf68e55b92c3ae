#pragma once

#include "audio/samples/levelled_clip.hpp"
#include "audio/samples/sample_intake.hpp"
#include "common/checkpoint.hpp"
#include "fft/cpu/aligned_buffer.hpp"

#include <vector>

namespace kfft::detail {

/// Takes a whole clip through an intake for this input. Ends early if the work is stopped.
void feed_clip(sample_intake& intake, const input_part& input, clip_samples& clip, checkpoint& progress);

/// A copy of a whole clip at the rate of its analysis.
class resampled_clip {
public:
    /// Ends early if the work is stopped.
    resampled_clip(const input_part& input, clip_samples stored, checkpoint& progress, const warning_list& warnings);

    [[nodiscard]] const audio_block& samples() const { return samples_; }

private:
    cpu::aligned_buffer<float> memory_;
    std::vector<const void*> planes_;
    audio_block samples_;
};

}  // namespace kfft::detail
