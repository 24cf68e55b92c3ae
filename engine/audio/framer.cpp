#include "audio/framer.hpp"

#include "fft/errors.hpp"

#include <algorithm>
#include <cstring>

namespace kfft::detail {
namespace {

/// The mirror image of the stream's end can reach this far before the window that holds it.
constexpr std::size_t history = 2;

}  // namespace

framing::framing(const framing_part& part)
    : frame_timing{.hop_size = part.hop_size, .shortest = part.window_size}, window_size(part.window_size),
      offset((part.fft_size - window_size) / 2), reflect(part.edges == padding::reflect) {
    if (part.edges == padding::none) {
        first_centre = window_size / 2;
    } else {
        lead = part.fft_size / 2 - offset;
        shortest = part.fft_size % 2;
    }
    if (part.drops_last)
        shortest += hop_size;
    steady_lookahead = std::max({window_size - lead, std::size_t{1}, shortest}) - first_centre;
    lookahead = std::max(steady_lookahead, reflect ? lead + 1 : 0);
}

std::size_t framer::capacity_for(const framing& layout) {
    const std::size_t held = std::max(layout.window_size, layout.lead + layout.shortest);
    // A multiple of 16 keeps every channel equally aligned.
    return (held + std::max<std::size_t>(4096, held / 4) + 15) / 16 * 16;
}

framer::framer(const framing& layout, std::size_t channels)
    : layout_(layout), channels_(channels), capacity_(capacity_for(layout)), samples_(channels * capacity_) {
    reset();
}

void framer::reset() {
    base_ = next_ = length_ = 0;
    end_ = layout_.lead;
    finished_ = false;
    for (std::size_t channel = 0; channel < channels_; ++channel)
        std::fill_n(at(channel, 0), layout_.lead, 0.0F);
}

std::size_t framer::make_room() {
    if (finished_)
        throw settings_error("samples were pushed after finish(); call reset() first");
    if (end_ - base_ == capacity_)
        drop_used();
    return capacity_ - (end_ - base_);
}

void framer::commit(std::size_t count) {
    end_ += count;
    length_ += count;
}

window_batch framer::take(std::size_t most) {
    if (!has_window())
        return {};
    const std::uint64_t until = next_ + layout_.window_size;
    const bool mirrors_start = layout_.reflect && next_ == 0;
    if (!finished_ && (end_ < until || (mirrors_start && length_ <= layout_.lead)))
        return {};
    if (mirrors_start)
        reflect_start();
    if (end_ < until)
        pad_end(until);
    window_batch windows{at(0, next_), 0, layout_.hop_size, capacity_};
    // Padding the end may move the samples, so a window that needs it starts another batch.
    do {
        next_ += layout_.hop_size;
        ++windows.count;
    } while (windows.count < most && has_window() && end_ >= next_ + layout_.window_size);
    return windows;
}

void framer::drop_used() {
    // Whole cache lines are dropped, so that windows keep their alignment.
    const std::uint64_t keep = std::min(next_ - std::min<std::uint64_t>(next_, history), end_) / 16 * 16;
    for (std::size_t channel = 0; channel < channels_; ++channel)
        std::memmove(at(channel, base_), at(channel, keep), (end_ - keep) * sizeof(float));
    base_ = keep;
}

void framer::reflect_start() {
    const std::size_t count = std::min<std::uint64_t>(layout_.lead, length_ - 1);
    for (std::size_t channel = 0; channel < channels_; ++channel) {
        float* first = at(channel, layout_.lead);
        std::reverse_copy(first + 1, first + 1 + count, first - count);
    }
}

void framer::pad_end(std::uint64_t until) {
    if (until - base_ > capacity_)
        drop_used();
    const std::uint64_t last = layout_.lead + length_ - 1;
    for (std::size_t channel = 0; channel < channels_; ++channel)
        for (std::uint64_t position = end_; position < until; ++position) {
            const std::uint64_t beyond = position - last;
            *at(channel, position) = layout_.reflect && beyond < length_ ? *at(channel, last - beyond) : 0.0F;
        }
    end_ = until;
}

}  // namespace kfft::detail
