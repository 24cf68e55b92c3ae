// A float holds power only from 1e-38 to 1e38, and a sample to seven digits. A whole clip that needs more is read at
// a level that suits floats, and its results are moved back.
#pragma once

#include "audio/numbers_plan.hpp"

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

/// Analyses the levelled samples, and gives the values of the stored ones.
[[nodiscard]] numbers_plan levelled_plan(const option_set& options, const audio_format& format,
                                         const levelling& change);

/// Hands out a borrowed clip, as it is or levelled piece by piece. Each thread needs a copy.
class clip_samples {
public:
    explicit clip_samples(const audio_block& stored = {}) : stored_(stored) {}
    /// It borrows the levelling too.
    clip_samples(const audio_block& stored, const audio_format& format, const levelling& change);

    [[nodiscard]] std::size_t length() const { return stored_.length; }
    /// Some or all of the samples from this one on. Valid until the next call.
    [[nodiscard]] audio_block from(std::size_t first);

private:
    void level(std::size_t first);

    audio_block stored_;
    audio_format format_;
    const levelling* change_ = nullptr;
    /// Each channel's levelled samples from `first_` up to `end_`.
    std::vector<float> piece_;
    std::vector<const void*> planes_;
    std::size_t first_ = 0;
    std::size_t end_ = 0;
};

}  // namespace kfft::detail
