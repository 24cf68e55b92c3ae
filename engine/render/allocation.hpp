#pragma once

#include "render/picture.hpp"

#include <kfft/error.hpp>

#include <new>

namespace kfft::render {

/// Runs `build`, and turns a lack of memory into an error that names what to lower.
template <class Build>
auto with_named_allocation(const picture_format& format, const std::string& other_setting, Build build) {
    try {
        return build();
    } catch (const std::bad_alloc&) {
        throw error("there is not enough memory for a picture size of " + std::to_string(format.width) + "x" +
                    std::to_string(format.height) + " with " + other_setting + "; choose smaller values");
    }
}

}  // namespace kfft::render
