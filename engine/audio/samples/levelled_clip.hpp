// A float holds power only from 1e-38 to 1e38, and a sample to seven digits. A whole clip that needs more is copied to
// a level that suits floats, and its results are moved back.
#pragma once

#include "audio/numbers_plan.hpp"
#include "fft/cpu/aligned_buffer.hpp"

#include <optional>
#include <vector>

namespace kfft::detail {

/// A channel's samples become (x - offset) × 2^exponent.
struct levelling {
    std::vector<double> offsets;
    int exponent = 0;
    /// The amplitude under which the default floor lies 200 dB.
    double reference = 1;
};

/// Whether the search may end at the first samples of an ordinary size. It then misses a clip that grows huge later.
enum class survey { brief, whole };

/// Nothing for a clip that can be analysed as it is.
[[nodiscard]] std::optional<levelling> levelling_for(const numbers_plan& plan, const audio_block& clip, survey kind,
                                                     checkpoint& progress);

class levelled_clip {
public:
    /// Ends early if the work is stopped.
    levelled_clip(const option_set& options, const audio_format& format, const audio_block& stored,
                  const levelling& change, checkpoint& progress);

    [[nodiscard]] const audio_block& samples() const { return samples_; }
    /// Its values are those of the stored clip.
    [[nodiscard]] const numbers_plan& plan() const { return plan_; }

private:
    numbers_plan plan_;
    cpu::aligned_buffer<float> memory_;
    std::vector<const void*> planes_;
    audio_block samples_;
};

}  // namespace kfft::detail
