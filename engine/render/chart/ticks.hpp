#pragma once

#include "render/chart/axis.hpp"

#include <string>
#include <vector>

namespace kfft::render {

struct tick {
    double value = 0;
    /// Empty for the small ticks between the labelled ones.
    std::string label{};
};

/// Round values, in rising order, for an axis `length` pixels long. Labelled ones lie at least `spacing` pixels apart.
[[nodiscard]] std::vector<tick> ticks_of(const axis&, int length, double spacing);

/// Takes the unit out of the labels, for an axis that has a title.
void leave_unit_to_title(const axis&, std::vector<tick>& ticks);
/// Such as "Time (s)". `level_unit` serves an axis of decibels.
[[nodiscard]] std::string title_of(const axis&, const std::string& level_unit);

/// At most `decimals` decimals, with no trailing zeros, a true minus sign, and a point in every locale.
[[nodiscard]] std::string number_text(double value, int decimals);
/// "440 Hz" or "44.1 kHz".
[[nodiscard]] std::string frequency_text(double hertz);

}  // namespace kfft::render
