// The largest formats that kfft takes. An option's own range is in its option_info.
#pragma once

#include <kfft/export.hpp>

#include <cstddef>
#include <string>

namespace kfft {
namespace limits {

inline constexpr unsigned channels = 64;
/// Pixels a side, in or out.
inline constexpr std::size_t side = 16384;
/// Video frames that can be pending at once.
inline constexpr unsigned frames_in_flight = 8;
/// Samples of each channel of an impulse response.
inline constexpr std::size_t response_taps = 1 << 22;
/// Bytes of working memory.
inline constexpr double memory = 2.0 * 1024 * 1024 * 1024;

}  // namespace limits

/// Throws kfft::error unless both sides are within the limit; `what` is "frame" or "picture". Call it before you
/// allocate for a size that you were told.
KFFT_EXPORT void require_size(std::size_t width, std::size_t height, const std::string& what);

}  // namespace kfft
