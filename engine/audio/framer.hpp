#pragma once

#include "common/float_lanes.hpp"

#include <kfft/settings.hpp>

#include <cstdint>
#include <span>

namespace kfft::detail {

/// Where windows lie in a stream, from resolved settings. All in samples.
struct framing {
    explicit framing(const analysis_settings& resolved);

    /// How many windows a whole stream of this length has.
    [[nodiscard]] std::uint64_t count(std::uint64_t length) const;

    std::size_t window_size;
    std::size_t hop_size;
    /// The zeros in front of a window that is shorter than the transform.
    std::size_t offset;
    /// Padding before the stream: window k starts at sample k × hop_size - lead.
    std::size_t lead = 0;
    /// Window k is centred on sample first_centre + k × hop_size.
    std::size_t first_centre = 0;
    /// The shortest stream that has a window.
    std::size_t shortest;
    /// How many samples, from its centre on, a window waits for.
    std::size_t lookahead;
    /// The same once the stream's start has been mirrored.
    std::size_t steady_lookahead;
    bool reflect;
};

/// Cuts channels of samples into overlapping windows, which are read where the samples were written. One thread at a
/// time.
class framer {
public:
    framer(const framing& layout, std::size_t channels);

    /// Makes room, and tells for how many samples. More than 0 whenever next() has returned false.
    [[nodiscard]] std::size_t make_room();
    /// Where a channel's next samples go.
    [[nodiscard]] float* tail(std::size_t channel) { return at(channel, end_); }
    /// Takes in the samples that were written at each channel's tail.
    void commit(std::size_t count);
    /// Pads the stream's end, so that its last samples reach a window.
    void finish() { finished_ = true; }
    /// Moves to the next window, or returns false if it needs more samples.
    [[nodiscard]] bool next();
    /// Valid after next() has returned true, until the next call that changes anything.
    [[nodiscard]] std::span<const float> window(std::size_t channel) const {
        return {samples_.data() + channel * capacity_ + (next_ - layout_.hop_size - base_), layout_.window_size};
    }
    void reset();

    [[nodiscard]] const framing& layout() const { return layout_; }
    [[nodiscard]] std::size_t channels() const { return channels_; }
    /// Samples held per channel.
    [[nodiscard]] static std::size_t capacity_for(const framing& layout);

private:
    [[nodiscard]] float* at(std::size_t channel, std::uint64_t position) {
        return samples_.data() + channel * capacity_ + (position - base_);
    }
    void drop_used();
    void reflect_start();
    void pad_end(std::uint64_t until);

    framing layout_;
    std::size_t channels_;
    std::size_t capacity_;
    aligned_floats samples_;
    // Positions count from the start of the padding before the stream.
    std::uint64_t base_ = 0;
    std::uint64_t end_ = 0;
    std::uint64_t next_ = 0;
    std::uint64_t length_ = 0;
    bool finished_ = false;
};

}  // namespace kfft::detail
