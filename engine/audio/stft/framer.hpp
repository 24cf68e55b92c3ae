#pragma once

#include "audio/sources/source.hpp"
#include "common/float_lanes.hpp"

#include <cstdint>

namespace kfft::detail {

/// Where windows lie in a stream. All in samples.
struct framing : frame_timing {
    explicit framing(const framing_part& part);

    std::size_t window_size;
    /// The zeros in front of a window that is shorter than the transform.
    std::size_t offset;
    /// Padding before the stream: window k starts at sample k × hop_size - lead + skip. One of the two is 0.
    std::size_t lead = 0;
    std::size_t skip = 0;
    padding edges;
    bool predicts;
    bool is_iq;

    [[nodiscard]] bool mirrors() const { return edges == padding::reflect || edges == padding::symmetric; }
};

/// Consecutive windows of every channel, where they lie in memory.
struct window_batch {
    const float* first = nullptr;
    std::size_t count = 0;
    std::size_t hop_size = 0;
    std::size_t channel_stride = 0;

    [[nodiscard]] const float* at(std::size_t index, std::size_t channel) const {
        return first + channel * channel_stride + index * hop_size;
    }
};

/// Cuts channels of samples into overlapping windows, which are read where the samples were written. One thread at a
/// time.
class framer {
public:
    framer(const framing& layout, std::size_t channels);

    /// Makes room, and tells for how many samples. More than 0 whenever take() has given no window.
    [[nodiscard]] std::size_t make_room();
    /// Where a channel's next samples go.
    [[nodiscard]] float* tail(std::size_t channel) { return at(channel, end_); }
    /// Takes in the samples that were written at each channel's tail.
    void commit(std::size_t count);
    /// Pads the stream's end, so that its last samples reach a window.
    void finish() { finished_ = true; }
    /// Up to `most` windows, at least 1, or none if they need more samples. Valid until the next call that changes
    /// anything.
    [[nodiscard]] window_batch take(std::size_t most);
    void reset();
    /// Makes the room of each channel this many samples larger than usual, so that batches can be longer. It never
    /// shrinks.
    void widen(std::size_t room);

    [[nodiscard]] const framing& layout() const { return layout_; }
    [[nodiscard]] std::size_t channels() const { return channels_; }
    /// The samples so far, without the padding.
    [[nodiscard]] std::uint64_t length() const { return length_; }
    [[nodiscard]] bool is_finished() const { return finished_; }
    /// Samples held per channel.
    [[nodiscard]] static std::size_t capacity_for(const framing& layout);

private:
    [[nodiscard]] float* at(std::size_t channel, std::uint64_t position) {
        return samples_.data() + channel * capacity_ + (position - base_);
    }
    [[nodiscard]] bool has_window() const { return length_ != 0 && length_ + layout_.skip >= next_ + layout_.shortest; }
    void drop_used();
    [[nodiscard]] float sample_beyond(std::size_t channel, std::uint64_t distance, bool at_end);
    void reflect_start();
    void predict_start();
    [[nodiscard]] std::vector<const float*> channels_at(std::uint64_t position);
    void pad_end(std::uint64_t until);

    framing layout_;
    std::size_t channels_;
    std::size_t capacity_;
    aligned_floats samples_;
    /// The predicted padding of each channel, once the end has come.
    std::vector<std::vector<float>> continuations_;
    // Positions count from the start of the padding before the stream.
    std::uint64_t base_ = 0;
    std::uint64_t end_ = 0;
    std::uint64_t next_ = 0;
    std::uint64_t length_ = 0;
    bool finished_ = false;
};

}  // namespace kfft::detail
