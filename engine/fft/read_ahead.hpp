#pragma once

#include <kfft/media.hpp>

#include <algorithm>
#include <cstdint>

namespace kfft::detail {

/// Has the CPU fetch the rest of a long block, a hop at a time, while windows are transformed. Waiting for memory in
/// push() would cost a third as much as Whisper's transforms. It never reads the samples, so they may be gone by then.
class read_ahead {
public:
    read_ahead(const audio_format& format, std::size_t hop_size)
        : bytes_per_sample_(std::size_t{format.channels} * format.sample.bytes),
          step_(std::min(hop_size * bytes_per_sample_, longest_step)) {}

    /// The rest of this block comes next.
    void follow(const audio_block& block, std::size_t taken) {
        const bool is_interleaved = block.planes.size() == 1;
        next_ = is_interleaved ? reinterpret_cast<std::uintptr_t>(block.planes[0]) : 0;
        next_ += (block.offset + taken) * bytes_per_sample_;
        end_ = next_ + (is_interleaved ? (block.length - taken) * bytes_per_sample_ : 0);
    }

    void fetch_hop() {
        for (const std::uintptr_t until = std::min(end_, next_ + step_); next_ < until; next_ += cache_line)
            __builtin_prefetch(reinterpret_cast<const void*>(next_), 0, 3);  // NOLINT(performance-no-int-to-ptr)
    }

private:
    static constexpr std::size_t cache_line = 64;
    /// More than this at once would only queue up.
    static constexpr std::size_t longest_step = 32 * cache_line;

    std::size_t bytes_per_sample_;
    std::size_t step_;
    std::uintptr_t next_ = 0;
    std::uintptr_t end_ = 0;
};

}  // namespace kfft::detail
