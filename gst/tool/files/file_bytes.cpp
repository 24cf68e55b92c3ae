#include "gst/tool/files/file_bytes.hpp"

#include "gst/tool/call/request.hpp"

#include <fcntl.h>
#include <glib.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>

namespace kfft::tool {
namespace {

std::atomic<bool> is_stopped = false;

int open_for_reading(const std::string& path) {
    if (path != standard_input)
        return open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (isatty(STDIN_FILENO) != 0)
        throw file_error("standard input is a terminal; pipe something into kfft, or name a file");
    return fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
}

}  // namespace

file_bytes::file_bytes(const std::string& path) : descriptor_(open_for_reading(path)) {
    if (descriptor_ < 0)
        throw file_error(g_strerror(errno));
    struct stat found {};
    const bool is_plain =
        fstat(descriptor_, &found) == 0 && S_ISREG(found.st_mode) && lseek(descriptor_, 0, SEEK_CUR) == 0;
    if (!is_plain && path != standard_input) {
        close(descriptor_);
        throw file_error("it is not a plain file");
    }
    size_ = is_plain ? found.st_size : endless;
}

file_bytes::~file_bytes() {
    close(descriptor_);
}

void file_bytes::stop_waiting() {
    is_stopped = true;
}

long file_bytes::receive(std::span<std::uint8_t> bytes) const {
    constexpr int milliseconds = 100;
    while (!is_stopped) {
        if (pollfd waited{descriptor_, POLLIN, 0}; poll(&waited, 1, milliseconds) <= 0)
            continue;
        const long count = ::read(descriptor_, bytes.data(), bytes.size());
        if (count < 0 && (errno == EAGAIN || errno == EINTR))
            continue;
        if (count > 0 && received_ < kept_bytes)
            kept_.append(reinterpret_cast<const char*>(bytes.data()), std::size_t(count));
        received_ += std::uint64_t(std::max(count, 0L));
        return count;
    }
    errno = ECANCELED;
    return -1;
}

void file_bytes::take_in_whole() {
    constexpr std::size_t most_bytes = 1 << 30;
    if (kept_.size() != received_)
        throw file_error("it cannot be read from a pipe; name the file instead");
    std::array<std::uint8_t, 1 << 16> piece{};
    for (long count = 0; (count = receive(piece)) != 0;) {
        if (count < 0 || received_ > most_bytes)
            throw file_error(std::string("it cannot be read: ") + g_strerror(count < 0 ? errno : EFBIG));
        kept_.append(reinterpret_cast<const char*>(piece.data()), received_ - kept_.size());
    }
    size_ = received_;
}

long file_bytes::read(std::uint64_t place, std::span<std::uint8_t> bytes) const {
    if (place < kept_.size())
        return long(kept_.copy(reinterpret_cast<char*>(bytes.data()), bytes.size(), place));
    if (!is_pipe())
        return place < size_ ? pread(descriptor_, bytes.data(), bytes.size(), off_t(place)) : 0;
    if (place < received_) {
        errno = ESPIPE;
        return -1;
    }
    while (received_ < place)
        if (const long count = receive(bytes.first(std::min<std::uint64_t>(bytes.size(), place - received_)));
            count <= 0)
            return count;
    return receive(bytes);
}

std::string file_bytes::text(std::uint64_t place, std::size_t count) const {
    std::string bytes(count, 0);
    for (std::size_t done = 0; done < count;) {
        const long more = read(place + done, {reinterpret_cast<std::uint8_t*>(&bytes[done]), count - done});
        done = more > 0 ? done + std::size_t(more) : count;
    }
    return bytes;
}

std::uint64_t file_bytes::number(std::uint64_t place, std::size_t count, std::endian order) const {
    std::string bytes = text(place, count);
    if (order == std::endian::little)
        std::reverse(bytes.begin(), bytes.end());
    std::uint64_t value = 0;
    for (const char byte : bytes)
        value = value << 8 | std::uint8_t(byte);
    return value;
}

}  // namespace kfft::tool
