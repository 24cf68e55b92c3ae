#include "gst/tool/files/marks.hpp"

#include "gst/tool/call/request.hpp"
#include "gst/tool/files/file_bytes.hpp"

namespace kfft::tool {
namespace {

bool has_flac_mark(const file_bytes& file) {
    const std::string block = flac_mark_block();
    // Our block is never the last, which has its top bit set, and only a few come before it.
    std::uint64_t place = 4;
    for (int count = 0; count < 256 && file.number(place, 1) < 0x80; ++count, place += 4 + file.number(place + 1, 3))
        if (file.text(place, block.size()) == block)
            return true;
    return false;
}

}  // namespace

std::string flac_mark_block() {
    return std::string{2, 0, 0, char(4 + mark.size())}.append("kfft").append(mark);
}

std::string mp4_mark_box() {
    return std::string{0, 0, 0, char(8 + mark.size())}.append("free").append(mark);
}

bool is_marked_format(const std::string& extension) {
    return extension == "png" || extension == "mp4" || extension == "webm" || is_written_sound(extension);
}

bool is_written_sound(const std::string& extension) {
    return extension == "wav" || extension == "flac";
}

bool is_marked(const std::string& path) {
    try {
        const file_bytes file(path);
        const std::string start = file.text(0, 512);
        constexpr std::size_t second_png_chunk = 37;
        if (start.starts_with("\x89PNG"))
            return start.substr(second_png_chunk).starts_with(std::string(png_mark_chunk).append(mark));
        // The element's number, and its size with a final zero.
        if (start.starts_with("\x1a\x45\xdf\xa3"))
            return start.find(std::string{'\x57', '\x41', char(0x81 + mark.size())}.append(mark)) != std::string::npos;
        if (start.starts_with("RIFF"))
            return start.substr(wav_mark_place).starts_with(mark);
        if (start.starts_with("fLaC"))
            return has_flac_mark(file);
        const std::string box = mp4_mark_box();
        return file.size() > box.size() && file.text(file.size() - box.size(), box.size()) == box;
    } catch (const file_error&) {
        return false;
    }
}

}  // namespace kfft::tool
