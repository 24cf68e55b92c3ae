#pragma once

#include "render/picture.hpp"

#include <kfft/error.hpp>

#include <new>

namespace kfft::render {

[[nodiscard]] inline double bytes_of(const picture_format& format) {
    return static_cast<double>(format.width * format.height * sizeof(std::uint32_t));
}

[[nodiscard]] inline std::string size_text(const picture_format& format) {
    return std::string("a picture size of ") + std::to_string(format.width) + "x" + std::to_string(format.height);
}

/// Runs `build`, and turns a lack of memory into an error that names what to lower.
template <class Build>
auto with_named_allocation(const picture_format& format, const std::string& other_setting, Build build) {
    try {
        return build();
    } catch (const std::bad_alloc&) {
        throw error("there is not enough memory for " + size_text(format) + " with " + other_setting +
                    "; choose smaller values");
    }
}

}  // namespace kfft::render
