#pragma once

#include "fft/cpu/aligned_buffer.hpp"

#include <cstdio>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace kfft::detail {

/// Frames that wait for the end of their packet or clip. All are added before any is read. What a call gives has at
/// least one frame, and is valid until the next call. One thread at a time.
class frame_store {
public:
    /// It is seldom to hold more than `expected` frames. With a folder, all but the first few megabytes go to a file
    /// there that has no name.
    frame_store(std::size_t frame_size, std::size_t expected, std::string folder);

    /// The frames lie in this memory instead, which has room for all and holds those so far.
    void lend(std::span<float> memory) { lent_ = memory; }
    [[nodiscard]] bool is_lent() const { return !lent_.empty(); }
    /// Where the next frames go. Throws kfft::error if there is no memory or disk for them.
    [[nodiscard]] std::span<float> room(std::size_t most);
    void add(std::size_t count) { size_ += count; }
    [[nodiscard]] std::span<float> read(std::size_t first, std::size_t most);
    /// Reads the frames in turn, and frees those that were taken before.
    [[nodiscard]] std::span<float> take(std::size_t most);
    void clear();

    /// The frames that have been added and not taken.
    [[nodiscard]] std::size_t size() const { return size_ - taken_; }
    [[nodiscard]] std::size_t frame_bytes() const { return frame_size_ * sizeof(float); }

private:
    struct closer {
        void operator()(std::FILE* file) const { std::fclose(file); }
    };

    [[nodiscard]] std::span<float> frames_at(std::size_t first, std::size_t most);
    [[nodiscard]] float* slab(std::size_t index);
    void exchange_with_file(std::size_t index);
    [[nodiscard]] std::FILE* file_at(std::size_t index);
    [[noreturn]] void fail() const;

    std::size_t frame_size_;
    std::span<float> lent_;
    std::size_t slab_frames_;
    std::vector<cpu::aligned_buffer<float>> slabs_;
    std::size_t size_ = 0;
    std::size_t taken_ = 0;

    std::string folder_;
    /// The slabs from this one on take turns in its memory.
    std::size_t first_filed_;
    std::size_t loaded_;
    /// The slabs before this one are in memory of their own or in the file.
    std::size_t saved_;
    std::unique_ptr<std::FILE, closer> file_;
};

}  // namespace kfft::detail
