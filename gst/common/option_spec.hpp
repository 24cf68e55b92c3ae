// The engine's options in GObject's terms.
#pragma once

#include "options/table.hpp"

#include <glib-object.h>

namespace kfft::gst {

/// A floating reference.
[[nodiscard]] GParamSpec* spec_of(const detail::option_row& row);

/// Both take a GValue of the type that spec_of() gives.
[[nodiscard]] detail::option_value option_value_of(const GValue* value);
void store(const detail::option_value& value, GValue* out);

}  // namespace kfft::gst
