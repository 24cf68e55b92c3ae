#pragma once

#include "audio/numbers_plan.hpp"
#include "audio/steps/band_norm.hpp"
#include "audio/steps/cepstrum.hpp"

#include <optional>
#include <span>

namespace kfft::detail {

/// Borrowed frames as they are before the clamp and the cepstrum.
struct level_frames {
    std::size_t count;
    std::span<float> levels;
    /// One for each channel of each frame, or none if the plan has no energy.
    std::span<float> energies;
};

/// What follows the levels of a packet or a clip. The clamp must have noted all its levels before write(), and the
/// statistics must have had all its values before they are applied. One thread at a time.
class feature_steps {
public:
    explicit feature_steps(const numbers_plan& plan);

    /// Clamps the levels where they are, and writes the values that they give. Where the plan has no cepstra and no
    /// energy, `out` may be the levels themselves. Ends early if the work is stopped.
    void write(const level_frames& frames, float* out, checkpoint& progress);
    /// Forgets the peaks and the statistics.
    void reset();

    peak_clamp clamp;
    band_statistics statistics;

private:
    std::size_t bands_;
    std::size_t row_size_;
    std::optional<cepstrum> cepstrum_;
};

}  // namespace kfft::detail
