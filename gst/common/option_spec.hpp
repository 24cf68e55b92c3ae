// The engine's options in GObject's terms.
#pragma once

#include <kfft/option_info.hpp>

#include <glib-object.h>

namespace kfft::gst {

/// A floating reference.
[[nodiscard]] GParamSpec* spec_of(const option_info& option);

/// Both take a GValue of the type that spec_of() gives.
void set_option(option_set& options, const char* name, const GValue* value);
void get_option(const option_set& options, const char* name, GValue* out);

}  // namespace kfft::gst
