#pragma once

#include "audio/sources/source.hpp"

#include <span>
#include <vector>

namespace kfft::detail {

/// Turns power into the unit that a scale_part asks for. Immutable.
class unit_scale {
public:
    explicit unit_scale(const scale_part& scale);

    /// In place.
    void from_power(std::span<float> values) const;
    /// Whether from_power() is power_to_decibels().
    [[nodiscard]] bool is_plain_decibels() const { return plain_decibels_; }

private:
    unit unit_;
    bool plain_decibels_;
    float floor_;
    float per_doubling_;
    float offset_;
    bool adds_floor_;
    bool takes_magnitudes_;
};

/// Raises each channel's levels to a depth under the highest that it has noted of that channel. It takes whole frames.
/// One thread at a time.
class peak_clamp {
public:
    /// A depth of 0 changes nothing.
    peak_clamp(double depth, const source_layout& layout);

    void note(std::span<const float> levels);
    void apply(std::span<float> levels) const;
    void reset();

private:
    /// Calls visit(channel, run) for each run of levels that belong to one channel.
    template <class Level, class Visit>
    void for_each_run(std::span<Level> levels, Visit visit) const;

    float depth_;
    std::size_t bands_;
    /// Empty if the depth is 0.
    std::vector<float> peaks_;
};

}  // namespace kfft::detail
