#pragma once

#include "gst/common/fallible_memory.hpp"
#include "gst/common/outlet.hpp"

#include <algorithm>
#include <utility>
#include <vector>

namespace kfft::gst {

/// In reverse playback a run of sound arrives forwards, but a sink shows its last picture first. Holds a run's pictures
/// in bounded memory, by keeping fewer of a long run. One thread at a time.
class reversed_pictures {
public:
    /// The buffer to paint the next picture into, or null if the picture before now lasts through this one's time.
    [[nodiscard]] GstBuffer* add(std::size_t size, GstClockTime time, GstClockTime duration) {
        if (offered_ % stride_ == 0 && held_.size() >= std::max<std::size_t>(2, most_bytes / size))
            drop_every_second();
        if (offered_++ % stride_ != 0) {
            held_.back()->duration = time + duration - held_.back()->pts;
            return nullptr;
        }
        // Not from the pool, which may have only a few.
        GstBuffer* buffer = held_.emplace_back(allocate_buffer(size)).get();
        buffer->pts = time;
        buffer->duration = duration;
        return buffer;
    }

    void push_all(outlet& out) {
        for (auto pictures = std::exchange(*this, {}).held_; !pictures.empty(); pictures.pop_back())
            out.push(std::move(pictures.back()));
    }

private:
    static constexpr std::size_t most_bytes = 128 << 20;

    void drop_every_second() {
        for (std::size_t kept = 0; kept + 1 < held_.size(); ++kept) {
            held_[kept]->duration = held_[kept + 1]->pts + held_[kept + 1]->duration - held_[kept]->pts;
            held_.erase(held_.begin() + std::ptrdiff_t(kept) + 1);
        }
        stride_ *= 2;
    }

    std::vector<buffer_ptr> held_;
    std::uint64_t offered_ = 0;
    std::uint64_t stride_ = 1;
};

}  // namespace kfft::gst
