// The mark that tells our pictures, sounds and clips from the user's. It stands where editors and converters drop it.
#pragma once

#include <string>
#include <string_view>

namespace kfft::tool {

inline constexpr std::string_view mark = "made by kfft";
/// A PNG has it in a private chunk after its header. The last capital tells an editor not to copy the chunk.
inline constexpr char png_mark_chunk[] = "kfFT";

/// An MP4 file ends with this box of free space. A WebM file has the mark as its writing application, and
/// a WAV or FLAC file as its encoder.
[[nodiscard]] std::string mp4_mark_box();

/// Whether outputs with this extension are marked.
[[nodiscard]] bool is_marked_format(const std::string& extension);
[[nodiscard]] bool is_written_sound(const std::string& extension);
/// False for what cannot be read.
[[nodiscard]] bool is_marked(const std::string& path);

}  // namespace kfft::tool
