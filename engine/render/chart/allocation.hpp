// What both painters require of their memory and their arguments.
#pragma once

#include "options/limits.hpp"
#include "render/chart/views.hpp"

#include <kfft/error.hpp>

#include <cmath>
#include <new>

namespace kfft::render {

/// The bytes of the pictures in flight. While one is painted a sink still holds the one before, unless it is the only
/// one.
[[nodiscard]] inline double picture_memory(const picture_format& format, view_kind view) {
    return ((row_of(view).keeps_everything ? 1 : 2) + (format.is_converted ? 1 : 0)) *
           static_cast<double>(format.width * format.height * sizeof(std::uint32_t));
}

[[nodiscard]] inline std::string size_text(const picture_format& format) {
    return detail::size_text("picture", format.width, format.height);
}

/// Runs `build`, and turns a lack of memory into an error that names what to lower.
template <class Build>
auto with_named_allocation(const picture_format& format, const std::string& other_setting, Build build) {
    try {
        return build();
    } catch (const std::bad_alloc&) {
        throw memory_error("there is not enough memory for " + size_text(format) + " with " + other_setting +
                           "; choose smaller values");
    }
}

inline void check_canvas(canvas picture, const picture_format& format) {
    if (picture.pixels == nullptr || picture.stride < format.width)
        throw settings_error("the canvas has no pixels, or a stride that is shorter than a row");
}

[[nodiscard]] inline double checked_time(double seconds) {
    if (!std::isfinite(seconds))
        throw settings_error("a time on the axis must be a finite number of seconds");
    return seconds;
}

}  // namespace kfft::render
