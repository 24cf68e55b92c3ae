#include "audio/stft/framer.hpp"

#include "audio/samples/linear_prediction.hpp"

#include <kfft/error.hpp>

#include <algorithm>
#include <cstring>
#include <iterator>

namespace kfft::detail {
namespace {

/// The mirror image of the stream's end can reach this far before the window that holds it.
constexpr std::size_t history = 2;

}  // namespace

framing::framing(const framing_part& part)
    : frame_timing{.hop_size = part.hop_size, .shortest = part.window_size}, window_size(part.window_size),
      offset((part.fft_size - window_size) / 2), edges(part.edges), predicts(part.predicts), is_iq(part.is_iq) {
    // A window's centre is that of its transform, or its own where a tool puts no zeros in front of it.
    std::size_t to_centre = part.lead != 0 ? part.lead : part.fft_size / 2 - offset;
    switch (part.rule) {
    case frame_rule::standard:
        if (part.edges == padding::none)
            first_centre = to_centre = window_size / 2;
        else
            shortest = part.fft_size % 2;
        break;
    case frame_rule::librosa:
        first_centre = part.fft_size / 2;
        shortest = part.fft_size;
        break;
    case frame_rule::kaldi:
        to_centre = window_size / 2;
        first_centre = hop_size / 2;
        shortest = hop_size - first_centre;
        break;
    case frame_rule::hifigan:
        // Each end gets (fft-size - hop-size) / 2 samples, rounded down.
        shortest = hop_size + (part.fft_size + hop_size) % 2;
        first_centre = shortest / 2;
        break;
    }
    lead = to_centre - std::min(to_centre, first_centre);
    skip = first_centre - std::min(to_centre, first_centre);
    if (part.drops_last)
        shortest += hop_size;
    steady_lookahead = std::max({skip + window_size - lead, std::size_t{1}, shortest}) - first_centre;
    lookahead = std::max(first_centre + steady_lookahead, mirrors() ? lead + 1 : 0) - first_centre;
}

std::size_t framer::capacity_for(const framing& layout) {
    const std::size_t held = std::max(layout.window_size, layout.lead + layout.shortest);
    // The more room there is beside a window, the less often it moves.
    const std::size_t room = std::max(std::clamp<std::size_t>(2 * held, 4096, 131072), held / 4);
    // A multiple of 16 keeps every channel equally aligned.
    return (held + room + 15) / 16 * 16;
}

framer::framer(const framing& layout, std::size_t channels)
    : layout_(layout), channels_(channels), capacity_(capacity_for(layout)), samples_(channels * capacity_) {
    reset();
}

void framer::reset() {
    base_ = length_ = 0;
    next_ = layout_.skip;
    end_ = layout_.lead;
    finished_ = false;
    continuations_.clear();
    for (std::size_t channel = 0; channel < channels_; ++channel)
        std::fill_n(at(channel, 0), layout_.lead, 0.0F);
}

void framer::widen(std::size_t room) {
    const std::size_t capacity = capacity_for(layout_) + room / 16 * 16;
    if (capacity <= capacity_)
        return;
    aligned_floats samples(channels_ * capacity);
    for (std::size_t channel = 0; channel < channels_; ++channel)
        std::copy_n(at(channel, base_), capacity_, &samples[channel * capacity]);
    samples_.swap(samples);
    capacity_ = capacity;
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
    const bool mirrors_start = layout_.mirrors() && next_ == 0;
    if (!finished_ && (end_ < until || (mirrors_start && length_ <= layout_.lead)))
        return {};
    if (mirrors_start)
        reflect_start();
    else if (layout_.predicts && next_ == 0)
        predict_start();
    if (end_ < until)
        pad_end(until);
    // Padding the end may move the samples, so a window that needs it starts another batch.
    const std::uint64_t spare = std::min(length_ + layout_.skip - layout_.shortest - next_, end_ - until);
    const std::size_t count = most <= 1 ? 1 : std::min<std::uint64_t>(most, 1 + spare / layout_.hop_size);
    const window_batch windows{at(0, next_), count, layout_.hop_size, capacity_};
    next_ += count * layout_.hop_size;
    return windows;
}

void framer::drop_used() {
    // Whole cache lines are dropped, so that windows keep their alignment.
    const std::uint64_t keep = std::min(next_ - std::min<std::uint64_t>(next_, history), end_) / 16 * 16;
    for (std::size_t channel = 0; channel < channels_; ++channel)
        std::memmove(at(channel, base_), at(channel, keep), (end_ - keep) * sizeof(float));
    base_ = keep;
}

/// The padding at `distance` samples from the first or the last one.
float framer::sample_beyond(std::size_t channel, std::uint64_t distance, bool at_end) {
    if (layout_.predicts)
        return distance <= continuations_[channel].size() ? continuations_[channel][distance - 1] : 0.0F;
    std::uint64_t inward = distance;
    if (layout_.edges == padding::symmetric) {
        // As in Kaldi, a stream that is shorter than its padding is mirrored again and again.
        inward = (distance - 1) % (2 * length_);
        inward = std::min(inward, 2 * length_ - 1 - inward);
    }
    if (!layout_.mirrors() || inward >= length_)
        return 0;
    return *at(channel, layout_.lead + (at_end ? length_ - 1 - inward : inward));
}

void framer::reflect_start() {
    for (std::size_t channel = 0; channel < channels_; ++channel)
        for (std::size_t distance = 1; distance <= layout_.lead; ++distance)
            *at(channel, layout_.lead - distance) = sample_beyond(channel, distance, false);
}

void framer::predict_start() {
    // No more than the first window waits for, so that how the samples are cut changes nothing.
    const std::size_t count =
        std::min<std::uint64_t>({length_, layout_.window_size - layout_.lead, prediction_history});
    const auto before = continuations_of({channels_at(layout_.lead), count, true, layout_.is_iq}, layout_.lead);
    for (std::size_t channel = 0; channel < channels_; ++channel)
        std::ranges::copy(before[channel], std::reverse_iterator(at(channel, layout_.lead)));
}

std::vector<const float*> framer::channels_at(std::uint64_t position) {
    std::vector<const float*> places(channels_);
    for (std::size_t channel = 0; channel < channels_; ++channel)
        places[channel] = at(channel, position);
    return places;
}

void framer::pad_end(std::uint64_t until) {
    // Any window that reaches past the end starts at least this far before it.
    const std::size_t known = std::min<std::uint64_t>(length_, layout_.lead);
    if (layout_.predicts && continuations_.empty())
        continuations_ =
            continuations_of({channels_at(end_), known, false, layout_.is_iq}, layout_.window_size - layout_.lead);
    if (until - base_ > capacity_)
        drop_used();
    const std::uint64_t last = layout_.lead + length_ - 1;
    for (std::size_t channel = 0; channel < channels_; ++channel)
        for (std::uint64_t position = end_; position < until; ++position)
            *at(channel, position) = sample_beyond(channel, position - last, true);
    end_ = until;
}

}  // namespace kfft::detail
