#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <string>

namespace kfft::tool {

/// The name that stands for it among the inputs.
inline constexpr const char* standard_input = "-";

/// A plain file, open for reading at any place, or standard input. Safe to share between threads, unless it is a pipe.
class file_bytes {
public:
    /// The start of a pipe is kept, and can be read again. Beyond it, reading goes only forward.
    static constexpr std::size_t kept_bytes = 1 << 20;

    /// Throws file_error. It never waits, even if the name is a pipe's.
    explicit file_bytes(const std::string& path);
    ~file_bytes();
    file_bytes(const file_bytes&) = delete;
    file_bytes& operator=(const file_bytes&) = delete;

    [[nodiscard]] bool is_pipe() const { return size_ == endless; }
    /// That of a pipe is larger than any other.
    [[nodiscard]] std::uint64_t size() const { return size_; }
    /// How many bytes have come through a pipe.
    [[nodiscard]] std::uint64_t received() const { return received_; }
    /// Reads the rest of a pipe into memory, after which it is like a file. Throws file_error.
    void take_in_whole();

    /// Gives the count of bytes, or -1 with errno set. Of a pipe, it waits only for the first.
    [[nodiscard]] long read(std::uint64_t place, std::span<std::uint8_t> bytes) const;
    // For these two, zeros stand for what cannot be read.
    [[nodiscard]] std::string text(std::uint64_t place, std::size_t count) const;
    [[nodiscard]] std::uint64_t number(std::uint64_t place, std::size_t count,
                                       std::endian order = std::endian::big) const;

    /// Makes every thread that waits for a pipe, now or later, fail.
    static void stop_waiting();

private:
    static constexpr std::uint64_t endless = INT64_MAX;

    [[nodiscard]] long receive(std::span<std::uint8_t> bytes) const;

    int descriptor_;
    std::uint64_t size_ = 0;
    mutable std::string kept_;
    mutable std::uint64_t received_ = 0;
};

}  // namespace kfft::tool
