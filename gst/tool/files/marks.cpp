#include "gst/tool/files/marks.hpp"

#include "gst/tool/call/request.hpp"
#include "gst/tool/files/file_bytes.hpp"

namespace kfft::tool {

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
        // Other tags may come first.
        if (start.starts_with("RIFF") || start.starts_with("RF64") || start.starts_with("fLaC"))
            return file.text(0, 1 << 16).find(mark) != std::string::npos;
        const std::string box = mp4_mark_box();
        return file.size() > box.size() && file.text(file.size() - box.size(), box.size()) == box;
    } catch (const file_error&) {
        return false;
    }
}

}  // namespace kfft::tool
