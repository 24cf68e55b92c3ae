#pragma once

#include <kfft/option_set.hpp>
#include <kfft/picture.hpp>

#include <array>
#include <span>

namespace kfft::render {

/// 256 pixels, from the lowest value to the highest.
using palette = std::array<std::uint32_t, 256>;

/// The pixel for a colour written as 0xRRGGBB.
[[nodiscard]] std::uint32_t pixel_of(std::uint32_t rgb, pixel_order);

/// The values at the two ends of a palette.
struct value_range {
    double low = 0;
    double high = 0;

    friend bool operator==(const value_range&, const value_range&) = default;
};

/// The range for auto-range, where `found` suits the signal. It keeps some distance from an end that the user set.
[[nodiscard]] value_range automatic_range(const option_set&, value_range found);

[[nodiscard]] inline bool is_transparent(const option_set& options, const picture_format& format) {
    return options[opt::transparent] && !format.is_opaque;
}

/// Phases are kept with this added, so that 0 means silence as it does for power.
inline constexpr float phase_bias = 4;

/// Says which colour a level or a phase has. Immutable.
class colour_scale {
public:
    /// From min-db to max-db, with an end of `suitable` for each that is not set. Throws kfft::error, naming the
    /// option, if the range is empty or `colors` cannot be read.
    [[nodiscard]] static colour_scale for_levels(const option_set&, value_range suitable, const picture_format&);
    /// From -π to π, with the same colour at both ends.
    [[nodiscard]] static colour_scale for_phase(const option_set&, const picture_format&);
    /// The same colours over another range of levels.
    [[nodiscard]] colour_scale over(value_range decibels) const { return {colours_, decibels, false, silence_}; }

    [[nodiscard]] const palette& colours() const { return colours_; }
    [[nodiscard]] value_range range() const { return range_; }
    [[nodiscard]] bool shows_phase() const { return phase_; }

    /// Replaces each power by its place in the range: 0 at the low end and `top` at the high one.
    void place(std::span<float> values, float top) const;
    /// Writes one pixel for each power or biased phase, `step` pixels apart, and spoils the values.
    void colour(std::span<float> values, std::uint32_t* pixels, std::ptrdiff_t step) const;

private:
    colour_scale(const palette& colours, value_range range, bool phase, std::uint32_t silence)
        : colours_(colours), range_(range), phase_(phase), silence_(silence) {}

    palette colours_;
    value_range range_;
    bool phase_;
    /// For bins that have no phase.
    std::uint32_t silence_;
};

}  // namespace kfft::render
