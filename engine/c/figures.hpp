#pragma once

#include "c/handle.hpp"

#include <span>
#include <string_view>

namespace kfft::detail::c {

/// One named part of a meter's reading.
template <class Value>
struct figure {
    std::string_view name;
    Value value;
};

/// Throws kfft::error, with the names that there are, for any other.
template <class Value>
Value figure_named(std::span<const figure<Value>> figures, const char* name) {
    const std::string_view wanted = required(name, "the name");
    for (const figure<Value>& each : figures)
        if (each.name == wanted)
            return each.value;
    std::string names;
    for (const figure<Value>& each : figures)
        names.append(names.empty() ? "" : ", ").append(each.name);
    throw settings_error("a reading has no \"" + std::string(wanted.substr(0, 80)) + "\"; choose from " + names);
}

}  // namespace kfft::detail::c
