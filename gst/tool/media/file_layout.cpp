#include "gst/tool/media/file_layout.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <fstream>
#include <string_view>

namespace kfft::tool {
namespace {

class file_bytes {
public:
    explicit file_bytes(const std::string& path)
        : file_(path, std::ios::binary | std::ios::ate), size_(file_ ? std::uint64_t(file_.tellg()) : 0) {}

    [[nodiscard]] std::uint64_t size() const { return size_; }

    /// Zeros stand for what lies past the end.
    [[nodiscard]] std::string text(std::uint64_t place, std::size_t count) {
        std::string bytes(count, 0);
        file_.clear();
        file_.seekg(std::streamoff(place)).read(bytes.data(), std::streamsize(count));
        return bytes;
    }

    [[nodiscard]] std::uint64_t number(std::uint64_t place, std::size_t count, bool is_big_endian = true) {
        std::string bytes = text(place, count);
        if (!is_big_endian)
            std::reverse(bytes.begin(), bytes.end());
        std::uint64_t value = 0;
        for (const char byte : bytes)
            value = value << 8 | std::uint8_t(byte);
        return value;
    }

private:
    std::ifstream file_;
    std::uint64_t size_;
};

bool lacks_chunk_end(file_bytes& file, bool is_big_endian) {
    const std::uint64_t stated = file.number(4, 4, is_big_endian);
    // A writer that cannot seek states a size near 2 or 4 GiB. Others count the chunk's own header.
    const bool is_unknown = (stated & 0x7fffffff) >= 0x7f000000 || (stated >> 24) == 0x80;
    return !is_unknown && stated > file.size();
}

bool lacks_box_end(file_bytes& file) {
    for (std::uint64_t place = 0; place + 8 <= file.size();) {
        const std::string name = file.text(place + 4, 4);
        const std::uint64_t stated = file.number(place, 4);
        const std::uint64_t length = stated == 1 ? file.number(place + 8, 8) : stated;
        if (length > file.size() - place)
            return name == "mdat" || name == "moov" || name == "moof";
        if (length < 8)
            return false;
        place += length;
    }
    return false;
}

/// Matroska has two elements at the top: its header and the segment.
bool lacks_segment_end(file_bytes& file) {
    std::uint64_t place = 0;
    for (int element = 0; element < 2; ++element) {
        const int bytes = std::countl_zero(std::uint8_t(file.number(place + 4, 1))) + 1;
        if (bytes > 8)
            return false;
        const std::uint64_t unknown = (std::uint64_t{1} << 7 * bytes) - 1;
        const std::uint64_t length = file.number(place + 4, bytes) & unknown;
        if (length == unknown)
            return false;
        place += 4 + bytes + length;
    }
    return place > file.size();
}

/// A recording of a broadcast has no mark on its last page, so only a page that is itself cut counts.
bool lacks_page_end(file_bytes& file) {
    constexpr std::uint64_t longest_page = 65307;
    const std::uint64_t first = file.size() - std::min(file.size(), longest_page);
    const std::size_t found = file.text(first, longest_page).rfind(std::string_view("OggS\0", 5));
    if (found == std::string::npos)
        return false;
    std::uint64_t end = first + found + 27;
    for (const char length : file.text(end, file.number(end - 1, 1)))
        end += 1 + std::uint8_t(length);
    return end > file.size();
}

/// Most MP3 files start with a frame that gives the length of all the frames.
bool lacks_mp3_frames(file_bytes& file) {
    std::uint64_t first = 0;
    if (file.text(0, 3) == "ID3") {
        for (const char digit : file.text(6, 4))
            first = first << 7 | std::uint8_t(digit);
        first += 10;
    }
    const std::string frame = file.text(first, 42);
    const std::size_t mark = std::min(frame.find("Xing"), frame.find("Info"));
    if (frame[0] != '\xff' || mark == std::string::npos)
        return false;
    const std::uint64_t fields = file.number(first + mark + 4, 4);
    // Some encoders count the tags, which may since have been removed.
    return (fields & 2) != 0 && file.number(first + mark + 8 + 4 * (fields & 1), 4) / 100 * 97 > file.size();
}

}  // namespace

bool is_cut_short(const std::string& path) {
    file_bytes file(path);
    const std::string start = file.text(0, 8);
    if (start.starts_with("RIFF") || start.starts_with("FORM"))
        return lacks_chunk_end(file, start.starts_with("FORM"));
    if (start.ends_with("ftyp"))
        return lacks_box_end(file);
    if (start.starts_with("\x1a\x45\xdf\xa3"))
        return lacks_segment_end(file);
    if (start.starts_with("OggS"))
        return lacks_page_end(file);
    if (start.starts_with("BM") && file.number(6, 4) == 0)
        return file.number(2, 4, false) > file.size();
    return lacks_mp3_frames(file);
}

std::optional<byte_range> find_wav_samples(const std::string& path) {
    file_bytes file(path);
    if (file.text(0, 4) != "RIFF" || file.text(8, 4) != "WAVE")
        return std::nullopt;
    for (std::uint64_t place = 12; place + 8 <= file.size();) {
        const byte_range chunk{place + 8, place + 8 + file.number(place + 4, 4, false)};
        // A file of more than 4 GiB cannot state its size.
        if (chunk.end == chunk.first || chunk.end > file.size() || file.size() > UINT32_MAX)
            break;
        if (file.text(place, 4) == "data")
            return chunk;
        place = chunk.end + chunk.end % 2;
    }
    return std::nullopt;
}

}  // namespace kfft::tool
