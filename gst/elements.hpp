// The elements of the kfft plugin.
#pragma once

#include <glib-object.h>

namespace kfft::gst {

[[nodiscard]] GType spectrum_type();
[[nodiscard]] GType meter_type();
[[nodiscard]] GType video_meter_type();
[[nodiscard]] GType inverse_type();
[[nodiscard]] GType convolve_type();
[[nodiscard]] GType denoise_type();

}  // namespace kfft::gst
