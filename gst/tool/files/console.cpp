#include "gst/tool/files/console.hpp"

#include "gst/tool/call/request.hpp"
#include "gst/tool/files/text.hpp"

#include <fcntl.h>
#include <glib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <mutex>
#include <utility>

namespace kfft::tool {
namespace {

constexpr gint64 first_bar_after = G_USEC_PER_SEC / 2;
constexpr gint64 bar_period = G_USEC_PER_SEC / 10;

std::mutex bar_mutex;
bool is_bar_shown = false;
bool has_bar_ended = false;
const gint64 started = g_get_monotonic_time();
std::atomic<gint64> next_bar = started + first_bar_after;

void wipe_bar() {
    if (std::exchange(is_bar_shown, false))
        std::fputs("\r\033[K", stderr);
}

std::string bar_text(double fraction, const std::string& label, gint64 now) {
    constexpr std::size_t cells = 24;
    const auto filled = static_cast<std::size_t>(fraction * cells);
    std::string text = "[" + std::string(filled, '#') + std::string(cells - filled, '.') + "] " +
                       std::to_string(int(fraction * 100)) + "%  " + label;
    if (fraction > 0.01)
        text += "  " + decimal(double(now - started) / G_USEC_PER_SEC * (1 / fraction - 1), 0) + " s left";
    // A line that wraps cannot be wiped.
    if (winsize size{}; ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col != 0)
        text.resize(std::min<std::size_t>(text.size(), size.ws_col - 1));
    return text;
}

}  // namespace

void hold_standard_descriptors() {
    // Each is opened only for reading, so that printing a result to it still fails.
    int descriptor = 0;
    do
        descriptor = open("/dev/null", O_RDONLY);
    while (descriptor >= 0 && descriptor <= STDERR_FILENO);
    if (descriptor >= 0)
        close(descriptor);
}

void tell(const std::string& text) {
    const std::string line = "kfft: " + printable(text) + "\n";
    const std::lock_guard lock(bar_mutex);
    wipe_bar();
    std::fputs(line.c_str(), stderr);
}

void print(std::string_view text) {
    // Only a terminal is shared with the bar. A pipe can stall, and Ctrl-C must not wait for it.
    static const bool is_terminal = isatty(STDOUT_FILENO) != 0;
    std::unique_lock lock(bar_mutex, std::defer_lock);
    if (is_terminal) {
        lock.lock();
        wipe_bar();
    }
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0)
        throw file_error(std::string("cannot write to standard output: ") + g_strerror(errno));
}

void show_progress(double fraction, const std::string& label) {
    static const bool is_terminal = isatty(STDERR_FILENO) != 0 && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    const gint64 now = is_terminal ? g_get_monotonic_time() : 0;
    if (now < next_bar)
        return;
    next_bar = now + bar_period;
    const std::string line = "\r" + bar_text(std::clamp(fraction, 0.0, 1.0), label, now) + "\033[K";
    const std::lock_guard lock(bar_mutex);
    is_bar_shown = !has_bar_ended;
    if (is_bar_shown)
        std::fputs(line.c_str(), stderr);
}

void end_progress() {
    const std::lock_guard lock(bar_mutex);
    has_bar_ended = true;
    wipe_bar();
}

}  // namespace kfft::tool
