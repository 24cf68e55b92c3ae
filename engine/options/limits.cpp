#include "options/limits.hpp"

#include <kfft/error.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace kfft::detail {

void refuse_range(const std::string& name, double value, double low, double high) {
    throw settings_error(named(name, value) + " is outside the range from " + number_text(low) + " to " +
                         number_text(high));
}

void require_memory(double bytes, const std::string& cause) {
    if (bytes > limits::memory)
        throw settings_error(cause + " needs " + number_text(std::ceil(bytes / (1 << 20))) +
                             " MiB of memory, and the limit is 2 GiB; choose smaller values");
}

void require_near_rates(const char* name, double rate, double audio_rate) {
    if (std::max(rate, audio_rate) > limits::rate_ratio * std::min(rate, audio_rate))
        throw settings_error(named(name, rate) + " differs from " + named("the audio's rate", audio_rate) +
                             " by a factor of more than " + std::to_string(limits::rate_ratio) +
                             "; both are in hertz, as in 16000");
}

void require_room(const char* what, std::size_t needed, std::size_t room) {
    if (room < needed)
        throw settings_error(std::string(what) + " has " + std::to_string(needed) +
                             " values, but there is room for only " + std::to_string(room));
}

std::string number_text(double value) {
    std::array<char, 32> text{};
    return {text.data(), std::to_chars(text.begin(), text.end(), value, std::chars_format::general, 10).ptr};
}

std::string size_text(const std::string& what, std::size_t width, std::size_t height) {
    return "a " + what + " size of " + std::to_string(width) + "x" + std::to_string(height);
}

}  // namespace kfft::detail

void kfft::require_size(std::size_t width, std::size_t height, const std::string& what) {
    if (width < 1 || width > limits::side)
        detail::refuse_range("the " + what + " width", static_cast<double>(width), 1, limits::side);
    if (height < 1 || height > limits::side)
        detail::refuse_range("the " + what + " height", static_cast<double>(height), 1, limits::side);
}
