#include "gst/tool/files/file_bytes.hpp"

#include "gst/tool/call/request.hpp"

#include <fcntl.h>
#include <glib.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

namespace kfft::tool {

file_bytes::file_bytes(const std::string& path) : descriptor_(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
    if (descriptor_ < 0)
        throw file_error(g_strerror(errno));
    struct stat found {};
    if (fstat(descriptor_, &found) != 0 || !S_ISREG(found.st_mode)) {
        close(descriptor_);
        throw file_error("it is not a plain file");
    }
    size_ = found.st_size;
}

file_bytes::~file_bytes() {
    close(descriptor_);
}

long file_bytes::read(std::uint64_t place, std::span<std::uint8_t> bytes) const {
    return place < size_ ? pread(descriptor_, bytes.data(), bytes.size(), off_t(place)) : 0;
}

std::string file_bytes::text(std::uint64_t place, std::size_t count) const {
    std::string bytes(count, 0);
    static_cast<void>(read(place, {reinterpret_cast<std::uint8_t*>(bytes.data()), count}));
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
