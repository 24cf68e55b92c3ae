#pragma once

#include "gst/tool/media/container_probe.hpp"

namespace kfft::tool {

/// Fills in what a TIFF, PNG, JPEG, WebP or BMP file says of itself. Gives false for any other.
bool probe_still(const file_bytes& file, container_facts& facts);

}  // namespace kfft::tool
