#pragma once

#include "common/checkpoint.hpp"
#include "fft/cpu/aligned_buffer.hpp"
#include "options/audio_parts.hpp"

#include <kfft/warnings.hpp>

#include <vector>

namespace kfft::detail {

/// A whole clip as its analysis takes it. If it has the right rate, its samples are only borrowed.
class resampled_clip {
public:
    /// Ends early if the work is stopped.
    resampled_clip(const input_part& input, const audio_block& stored, checkpoint& progress,
                   const warning_list& warnings);

    [[nodiscard]] const audio_block& samples() const { return samples_; }

private:
    cpu::aligned_buffer<float> memory_;
    std::vector<const void*> planes_;
    audio_block samples_;
};

}  // namespace kfft::detail
