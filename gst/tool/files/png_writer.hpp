#pragma once

#include "gst/tool/call/request.hpp"
#include "gst/tool/files/output_file.hpp"

#include <cstdint>
#include <span>

namespace kfft::tool {

/// Takes RGBA pixels with no gaps between the rows. Throws file_error.
void write_png(output_file& file, std::span<const std::uint32_t> pixels, picture_size size);

}  // namespace kfft::tool
