#pragma once

#include "gst/tool/files/file_bytes.hpp"

#include <optional>

namespace kfft::tool {

/// One of the nested boxes that an MP4 file is made of. Its end may lie past the file's.
struct mp4_box {
    /// Nothing if no box starts there and has its header before `limit`.
    [[nodiscard]] static std::optional<mp4_box> at(const file_bytes& file, std::uint64_t place, std::uint64_t limit) {
        const std::uint64_t stated = file.number(place, 4);
        const std::uint64_t header = stated == 1 ? 16 : 8;
        const std::uint64_t length = stated == 1 ? file.number(place + 8, 8) : stated;
        if (place + header > limit || length < header || length > INT64_MAX)
            return std::nullopt;
        return mp4_box{file.text(place + 4, 4), place + header, place + length};
    }

    std::string name;
    std::uint64_t content;
    std::uint64_t end;
};

}  // namespace kfft::tool
