#pragma once

#include "gst/tool/files/output_file.hpp"

namespace kfft::tool {

/// Marks what mp4mux has written, and has players skip the samples that the sound's encoder put in front of it, which
/// mp4mux does not know of. Throws file_error.
void finish_mp4(output_file& file, unsigned encoder_delay);

}  // namespace kfft::tool
