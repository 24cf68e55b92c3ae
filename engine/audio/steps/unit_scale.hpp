#pragma once

#include "options/audio_parts.hpp"

#include <span>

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

}  // namespace kfft::detail
