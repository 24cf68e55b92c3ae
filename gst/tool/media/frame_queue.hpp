#pragma once

#include "gst/tool/media/stream_decoder.hpp"

#include <condition_variable>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>

namespace kfft::tool {

/// Decodes a little ahead on a thread of its own, so that decoding and analysis overlap. Each side waits only for the
/// other, which is then at work. One reading thread at a time.
class frame_queue {
public:
    /// Calls `decode` until it gives the end, or throws. Throws std::system_error if there can be no thread.
    explicit frame_queue(std::function<decoded_frame()> decode);
    ~frame_queue();

    /// Gives or throws what `decode` did, in the same order. Do not call it after either kind of end.
    [[nodiscard]] decoded_frame next();

private:
    /// Frames pass in batches, since waking a thread takes longer than decoding a frame of sound.
    struct batch {
        std::deque<decoded_frame> frames;
        std::exception_ptr failure;
    };

    void fill(const std::function<decoded_frame()>& decode);

    batch current_;
    std::mutex mutex_;
    std::condition_variable has_changed_;
    std::deque<batch> waiting_;
    bool is_unwanted_ = false;
    std::thread thread_;
};

}  // namespace kfft::tool
