#pragma once

#include <kfft/settings.hpp>

#include <span>

namespace kfft::detail {

/// Turns power into the unit that the settings ask for. Immutable.
class unit_scale {
public:
    explicit unit_scale(const analysis_settings& settings);

    /// In place.
    void from_power(std::span<float> values) const;
    /// Raises logarithms to `peak_clamp` under the highest of them.
    void clamp_under_peak(std::span<float> values) const;
    /// Whether from_power() is power_to_decibels().
    [[nodiscard]] bool is_plain_decibels() const { return plain_decibels_; }

private:
    unit unit_;
    bool plain_decibels_;
    float floor_;
    float per_doubling_;
    float offset_;
    float clamp_depth_;
};

}  // namespace kfft::detail
