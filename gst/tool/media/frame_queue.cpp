#include "gst/tool/media/frame_queue.hpp"

namespace kfft::tool {
namespace {

constexpr std::size_t batch_bytes = 1 << 20;
constexpr std::size_t most_frames = 256;
constexpr std::size_t most_batches = 4;

std::size_t bytes_of(const AVFrame& frame) {
    std::size_t bytes = 0;
    for (const AVBufferRef* buffer : frame.buf)
        bytes += buffer != nullptr ? buffer->size : 0;
    return bytes;
}

}  // namespace

frame_queue::frame_queue(std::function<decoded_frame()> decode)
    : thread_([this, decode = std::move(decode)] { fill(decode); }) {}

frame_queue::~frame_queue() {
    {
        const std::lock_guard lock(mutex_);
        is_unwanted_ = true;
    }
    has_changed_.notify_all();
    thread_.join();
}

void frame_queue::fill(const std::function<decoded_frame()>& decode) {
    for (bool has_ended = false; !has_ended;) {
        batch made;
        try {
            for (std::size_t bytes = 0; !has_ended && bytes < batch_bytes && made.frames.size() < most_frames;) {
                const AVFrame* frame = made.frames.emplace_back(decode()).frame.get();
                has_ended = frame == nullptr;
                bytes += has_ended ? 0 : bytes_of(*frame);
            }
        } catch (...) {
            made.failure = std::current_exception();
            has_ended = true;
        }
        std::unique_lock lock(mutex_);
        has_changed_.wait(lock, [&] { return is_unwanted_ || waiting_.size() < most_batches; });
        if (is_unwanted_)
            return;
        waiting_.push_back(std::move(made));
        has_changed_.notify_all();
    }
}

decoded_frame frame_queue::next() {
    while (current_.frames.empty()) {
        if (current_.failure)
            std::rethrow_exception(current_.failure);
        std::unique_lock lock(mutex_);
        has_changed_.wait(lock, [&] { return !waiting_.empty(); });
        current_ = std::move(waiting_.front());
        waiting_.pop_front();
        has_changed_.notify_all();
    }
    decoded_frame first = std::move(current_.frames.front());
    current_.frames.pop_front();
    return first;
}

}  // namespace kfft::tool
