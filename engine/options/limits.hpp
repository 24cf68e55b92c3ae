// The largest settings that are accepted, beside the public limits, and the words with which others are refused.
#pragma once

#include <kfft/error.hpp>
#include <kfft/limits.hpp>

#include <cstddef>
#include <new>
#include <string>

namespace kfft::limits {

inline constexpr std::size_t fft_size = 4194304;
inline constexpr std::size_t hop_size = 1073741824;
inline constexpr std::size_t bands = 65536;
inline constexpr std::size_t frames_per_buffer = 1048576;
inline constexpr double lowest_rate = 1e-6;
/// From one sample rate to another, either way.
inline constexpr unsigned rate_ratio = 256;
inline constexpr unsigned threads = 1024;
inline constexpr double kaiser_beta = 100;
/// Seconds.
inline constexpr double smoothing = 3600;
inline constexpr double frequency = 2e9;
/// In Hz, either way, on the axis of complex samples. A double still holds a thousandth of a hertz there.
inline constexpr double radio_frequency = 1e12;
/// With these, the largest sample at the largest size still gives a finite float.
inline constexpr double input_gain = 65536;
inline constexpr double log_factor = 1e6;
inline constexpr double log_floor = 1e-37;

}  // namespace kfft::limits

namespace kfft::detail {

/// What a transform takes for each point in the costliest case, which is Bluestein's tables and work space.
inline constexpr double transform_bytes = 128;

/// Throws kfft::error, saying that the value lies outside the range.
[[noreturn]] void refuse_range(const std::string& name, double value, double low, double high);
/// Throws kfft::error if `bytes` is over the limit; `cause` names the settings that ask for them.
KFFT_EXPORT void require_memory(double bytes, const std::string& cause);
/// Throws kfft::error if a rate with this name is too far from the audio's to be converted.
void require_near_rates(const char* name, double rate, double audio_rate);
/// Throws kfft::error if `room` floats are too few for `what`.
void require_room(const char* what, std::size_t needed, std::size_t room);

/// Runs `build`, and turns a lack of memory into a kfft::error that names `what` was being built.
template <class Build>
auto with_memory(const char* what, Build build) {
    try {
        return build();
    } catch (const std::bad_alloc&) {
        throw memory_error(std::string("out of memory for ") + what + "; lower fft-size or frames-per-buffer");
    }
}

/// A number for a message, in any locale.
[[nodiscard]] KFFT_EXPORT std::string number_text(double value);
/// Such as "fft-size (2048)".
template <class Number>
[[nodiscard]] std::string named(const std::string& name, Number value) {
    return name + " (" + number_text(static_cast<double>(value)) + ")";
}
/// Such as "a frame size of 640x480".
[[nodiscard]] KFFT_EXPORT std::string size_text(const std::string& what, std::size_t width, std::size_t height);

}  // namespace kfft::detail
