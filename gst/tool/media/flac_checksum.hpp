#pragma once

#include <cstdint>
#include <span>

namespace kfft::tool {

/// Whether these bytes end with their own CRC-16, as a FLAC frame does. FFmpeg's check takes a twentieth of the time of
/// decoding, and this a tenth of that.
[[nodiscard]] bool has_flac_checksum(std::span<const std::uint8_t> frame);

}  // namespace kfft::tool
