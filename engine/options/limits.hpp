// The largest settings and formats that are accepted.
#pragma once

#include <cstddef>

namespace kfft::detail::limits {

inline constexpr std::size_t fft_size = 4194304;
inline constexpr std::size_t hop_size = 1073741824;
inline constexpr std::size_t bands = 65536;
inline constexpr std::size_t frames_per_buffer = 1048576;
inline constexpr unsigned channels = 64;
inline constexpr unsigned threads = 1024;
/// Pixels a side, in or out.
inline constexpr std::size_t side = 16384;
/// Bytes of working memory.
inline constexpr double memory = 2.0 * 1024 * 1024 * 1024;
inline constexpr double kaiser_beta = 100;
/// Seconds.
inline constexpr double smoothing = 3600;
inline constexpr double frequency = 2e9;
/// With these, the largest sample at the largest size still gives a finite float.
inline constexpr double input_gain = 65536;
inline constexpr double log_factor = 1e6;
inline constexpr double log_floor = 1e-37;

}  // namespace kfft::detail::limits
