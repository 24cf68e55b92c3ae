#include "gst/tool/media/flac_checksum.hpp"

extern "C" {
#include <libavutil/crc.h>
}

#include <cstring>
#include <vector>

namespace kfft::tool {

// The CRC's polynomial is P(x) = x^16 + x^15 + x^2 + 1. Over two elements P(x)^64 = P(x^64), so long division by that
// moves whole words and keeps the remainder. Zeros at the end do not change whether that is 0.
bool has_flac_checksum(std::span<const std::uint8_t> frame) {
    constexpr std::size_t degree = 16;
    thread_local std::vector<std::uint64_t> memory;
    const std::size_t count = frame.size() / 8 + 1;
    memory.assign(count + degree, 0);
    std::uint64_t* words = memory.data();
    std::memcpy(words, frame.data(), frame.size());
    std::uint64_t quotient = 0;
    for (std::size_t i = 0; i < count; ++i) {
        quotient ^= words[i];
        words[i + 14] ^= quotient;
        words[i + 16] ^= quotient;
    }
    words[count] ^= quotient;
    return av_crc(av_crc_get_table(AV_CRC_16_ANSI), 0, reinterpret_cast<const std::uint8_t*>(words + count),
                  8 * degree) == 0;
}

}  // namespace kfft::tool
