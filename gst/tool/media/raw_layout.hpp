#pragma once

#include "gst/tool/call/request.hpp"

#include <kfft/media.hpp>

namespace kfft::tool {

/// Where samples with no header lie, and what they are.
struct raw_layout {
    std::string path;
    audio_format format{};
    bool is_iq = false;
    /// In Hz.
    std::optional<double> centre{};
    /// The bytes before and after the samples.
    std::uint64_t header = 0;
    std::uint64_t trailer = 0;
    /// For the caption.
    const char* kind = "raw";
};

/// Little-endian, from a name such as "u8", "s16", "i16" or "f32".
[[nodiscard]] sample_format sample_format_named(const std::string& name);

/// Nothing for an input that FFmpeg is to read. Throws file_error, or usage_error if a flag is missing.
[[nodiscard]] std::optional<raw_layout> raw_layout_of(const request& asked, const std::string& input);

/// The same for a .sigmf-meta file, and the part of its recording that is asked for.
[[nodiscard]] raw_layout sigmf_layout_of(const request& asked, const std::string& input);

}  // namespace kfft::tool
