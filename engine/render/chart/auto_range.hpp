// The option auto-range: which range suits some levels, and how a live picture gets there.
#pragma once

#include "render/chart/palette.hpp"

#include <array>
#include <cstdint>
#include <optional>
#include <span>

namespace kfft::render {

/// How a range is fitted to levels. All but the share are in dB.
struct range_fit {
    /// The share of the levels that may lie under the range, before the margin is added.
    double quiet_share;
    double margin_below;
    double margin_above;
    double narrowest;
    double widest;
    /// Whether the share is one of only those levels that the widest range could show, with the margin under them.
    bool ignores_void = false;
    /// Whether a level above the range is cut off, as a curve's is. A colour only saturates.
    bool clips = false;

    /// In steps of 5 dB.
    [[nodiscard]] value_range around(double quiet, double loudest) const;
};

/// The noise floor has a colour, so that a cliff or a hole shows against it. Notes stand out only in a narrow range.
inline constexpr range_fit fit_for_colours{0.2, 15, -2, 40, 120, true};
inline constexpr range_fit fit_for_notes{0.25, 0, -3, 40, 60, true};
inline constexpr range_fit fit_for_chroma{0.3, 0, -4, 20, 30, true};
inline constexpr range_fit fit_for_planes{0.02, 0, -2, 40, 100};
/// For a plane of which only the profiles are known. They are means, and its bins scatter under them.
inline constexpr range_fit fit_for_profiles{0.02, 10, -2, 40, 100};
/// A curve needs room on both sides, but a live one may dip out of sight.
inline constexpr range_fit fit_for_curves{0.02, 3, 2, 40, 140, false, true};
inline constexpr range_fit fit_for_live_curves{0.1, 5, 2, 40, 90, false, true};

/// Counts powers by their level, to about 1 dB. Silence is left out.
class level_census {
public:
    void add(std::span<const float> powers);
    void add(const level_census& other);
    /// Nothing if all was silent.
    [[nodiscard]] std::optional<value_range> suitable(const range_fit&) const;

private:
    /// One for each value of a float's exponent and the two bits after it.
    std::array<std::uint64_t, 1024> counts_{};
};

/// Takes a range toward one that suits the signal. It stands still while that stays near, and otherwise glides: fast
/// to make room for a louder signal, and slowly in every other direction. Where that signal would clip, it jumps.
class range_glide {
public:
    /// The first aim is reached at once.
    void aim_at(const level_census& levels, const range_fit& fit);
    void advance(double seconds);
    /// In steps of half a decibel. Nothing before the first aim.
    [[nodiscard]] std::optional<value_range> range() const;

private:
    bool has_aim_ = false;
    value_range aim_;
    value_range now_;
};

}  // namespace kfft::render
