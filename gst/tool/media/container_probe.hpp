// The little of a container that libavformat cannot tell.
#pragma once

#include "gst/tool/files/file_bytes.hpp"

#include <vector>

namespace kfft::tool {

/// Bytes that libavformat is given as if they were a whole file.
struct file_part {
    std::uint64_t first = 0;
    std::uint64_t end = 0;
    /// Unless this is 0, the four bytes here read as zeros. That hides a size which is wrong.
    std::uint64_t hidden_size = 0;
};

enum class ending {
    /// The container's own sizes do not tell.
    unknown,
    whole,
    /// It lacks its usual last bytes, which counts only if it cannot be decoded.
    doubtful,
    cut_short,
};

struct container_facts {
    /// libavformat reads what there is of most files, and does not say if that is too little.
    ending end = ending::unknown;
    /// One, but for a chain of Ogg files, which libavformat follows only while their formats agree.
    std::vector<file_part> parts{};

    /// Where a WAV file in a pipe says that its samples end, or 0.
    std::uint64_t promised_bytes = 0;

    // These are of stills.
    std::size_t pages = 1;
    /// EXIF's number for how the picture stands, or 0.
    unsigned orientation = 0;
    /// Why FFmpeg would fail on it, or read it wrongly.
    std::string obstacle{};
};

[[nodiscard]] container_facts probe_container(const file_bytes& file);

}  // namespace kfft::tool
