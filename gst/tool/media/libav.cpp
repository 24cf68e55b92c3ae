#include "gst/tool/media/libav.hpp"

#include <array>
#include <cstdio>
#include <mutex>

namespace kfft::tool {
namespace {

thread_local std::array<char, 200> first_error{};

void note_error(void*, int level, const char* format, va_list values) {
    if (level <= AV_LOG_ERROR && first_error.front() == 0)
        std::vsnprintf(first_error.data(), first_error.size(), format, values);
}

}  // namespace

void listen_to_ffmpeg() {
    static std::once_flag once;
    std::call_once(once, av_log_set_callback, note_error);
    first_error.front() = 0;
}

std::string ffmpeg_complaint(int status) {
    std::array<char, first_error.size()> words = first_error;
    if (words.front() == 0 && status == AVERROR(ENOMEM))
        throw std::bad_alloc();
    if (words.front() == 0)
        av_strerror(status, words.data(), words.size());
    std::string text = words.data();
    return text.erase(text.find_last_not_of(".!\n ") + 1);
}

}  // namespace kfft::tool
