#include "fft/log.hpp"

#include <atomic>

namespace kfft {
namespace {

std::atomic<log_callback> listener = nullptr;

}  // namespace

void set_log_callback(log_callback callback) {
    listener = callback;
}

void detail::log_line(log_level level, const std::string& text, source_place place) {
    if (const log_callback callback = listener)
        callback(level, text.c_str(), place.file, place.function, place.line);
}

}  // namespace kfft
