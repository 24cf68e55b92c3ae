// The little that the command reads of a container by itself.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace kfft::tool {

/// Whether a WAV, AIFF, AVI, MP4, Matroska, Ogg, MP3 or BMP file ends before its own structure says. GStreamer
/// plays what there is of such a file and does not tell.
[[nodiscard]] bool is_cut_short(const std::string& path);

struct byte_range {
    std::uint64_t first = 0;
    std::uint64_t end = 0;
};

/// Where a WAV file keeps its samples. Nothing if it is irregular in any way.
[[nodiscard]] std::optional<byte_range> find_wav_samples(const std::string& path);

}  // namespace kfft::tool
