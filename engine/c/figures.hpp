// What both meters do with their figures.
#pragma once

#include "c/handle.hpp"

#include <kfft/figures.hpp>

namespace kfft::detail::c {

/// Among the curves, or among the others. Null after the last.
[[nodiscard]] inline const char* name_at(std::span<const figure> figures, bool is_curve, std::size_t index) {
    for (const figure& each : figures)
        if ((each.type == figure_type::curve) == is_curve && index-- == 0)
            return each.name;
    return nullptr;
}

inline void give_curve(std::span<const figure> figures, const char* name, const float** values, std::size_t* count) {
    const std::span<const float> curve = curve_named(figures, required(name, "the name"));
    *required(values, "the place for the values") = curve.data();
    *required(count, "the place for the count") = curve.size();
}

}  // namespace kfft::detail::c
