#pragma once

#include "gst/tool/files/batch.hpp"
#include "gst/tool/media/demuxer.hpp"

#include <vector>

namespace kfft::tool {

/// Gives a WAV or FLAC file the tags of its source, and warns of those that it cannot hold. It adds a stream for each
/// cover picture that it returns, whose packets the caller writes.
[[nodiscard]] std::vector<const AVStream*> copy_tags(const job& work, const demuxer& source, AVFormatContext& output);

}  // namespace kfft::tool
