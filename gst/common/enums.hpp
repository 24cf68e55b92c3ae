// The names under which enumerations appear in properties and caps.
#pragma once

#include "render/chart/picture.hpp"

#include <kfft/settings.hpp>

#include <glib-object.h>

namespace kfft::gst {

/// Registers the type on first use. Defined for each enumeration that is a property.
template <class Enum>
[[nodiscard]] GType enum_type();

template <class Enum>
[[nodiscard]] const char* nick_of(Enum value) {
    return g_enum_get_value(static_cast<GEnumClass*>(g_type_class_peek(enum_type<Enum>())), static_cast<int>(value))
        ->value_nick;
}

}  // namespace kfft::gst
