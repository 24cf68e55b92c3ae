// The mark that tells our pictures, sounds and clips from the user's. It stands where editors and converters drop it.
#pragma once

#include <string>
#include <string_view>

namespace kfft::tool {

inline constexpr std::string_view mark = "made by kfft";
/// A PNG has it in a private chunk after its header. The last capital tells an editor not to copy the chunk.
inline constexpr char png_mark_chunk[] = "kfFT";

/// An MP4 file ends with this box of free space. A WebM file has the mark as its writing application.
[[nodiscard]] std::string mp4_mark_box();
/// A WAV file has it in the room that is kept for RF64's sizes, and a FLAC file as an application's block. Editors
/// would copy a tag.
inline constexpr std::size_t wav_mark_place = 20;
[[nodiscard]] std::string flac_mark_block();

/// Whether outputs with this extension are marked.
[[nodiscard]] bool is_marked_format(const std::string& extension);
[[nodiscard]] bool is_written_sound(const std::string& extension);
/// False for what cannot be read.
[[nodiscard]] bool is_marked(const std::string& path);

}  // namespace kfft::tool
