#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <string>

namespace kfft::tool {

/// A plain file, open for reading at any place. Safe to share between threads.
class file_bytes {
public:
    /// Throws file_error. It never waits, even if the name is a pipe's.
    explicit file_bytes(const std::string& path);
    ~file_bytes();
    file_bytes(const file_bytes&) = delete;
    file_bytes& operator=(const file_bytes&) = delete;

    [[nodiscard]] std::uint64_t size() const { return size_; }
    /// Gives the count of bytes, or -1 with errno set.
    [[nodiscard]] long read(std::uint64_t place, std::span<std::uint8_t> bytes) const;

    // For these two, zeros stand for what cannot be read.
    [[nodiscard]] std::string text(std::uint64_t place, std::size_t count) const;
    [[nodiscard]] std::uint64_t number(std::uint64_t place, std::size_t count,
                                       std::endian order = std::endian::big) const;

private:
    int descriptor_;
    std::uint64_t size_ = 0;
};

}  // namespace kfft::tool
