#pragma once

#include "common/checkpoint.hpp"
#include "fft/cpu/aligned_buffer.hpp"
#include "options/audio_parts.hpp"

#include <optional>
#include <string>
#include <vector>

namespace kfft::detail {

/// A whole clip as its analysis takes it. If it has the right rate, its samples are only borrowed.
class resampled_clip {
public:
    /// Ends early if the work is stopped.
    resampled_clip(const input_part& input, const audio_block& stored, checkpoint& progress);

    [[nodiscard]] const audio_block& samples() const { return samples_; }
    /// Of samples that were counted as silence.
    [[nodiscard]] const std::optional<std::string>& warning() const { return warning_; }

private:
    cpu::aligned_buffer<float> memory_;
    std::vector<const void*> planes_;
    audio_block samples_;
    std::optional<std::string> warning_;
};

}  // namespace kfft::detail
