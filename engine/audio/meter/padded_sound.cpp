#include "audio/meter/padded_sound.hpp"

#include "audio/samples/linear_prediction.hpp"

#include <algorithm>
#include <iterator>

namespace kfft::detail {
namespace {

/// How many used samples may lie before these, so that they seldom have to move. Very long lines spare the memory.
std::size_t slack_for(std::size_t kept) {
    return std::max(kept / 2, std::min<std::size_t>(2 * kept, 1 << 18));
}

std::size_t capacity_for(const padding_sizes& sizes) {
    const std::size_t kept = 2 * sizes.reach + sizes.history + padded_sound::longest_push;
    return kept + slack_for(kept) + sizes.after;
}

}  // namespace

padded_sound::padded_sound(const input_part& input, const padding_sizes& sizes, const warning_list& warnings)
    : sizes_(sizes), is_iq_(input.is_iq), mixer_(input, warnings), lines_(input.transformed(), sample_line(0)),
      planes_(lines_.size()) {
    // A line keeps its memory, so none is asked for while the stream runs.
    for (sample_line& line : lines_)
        line.add_silence(capacity_for(sizes));
    reset();
}

input_part padded_sound::as_read(input_part input) {
    input.stored = input.as_mixed(input.format.rate);
    static_cast<channel_part&>(input) = input.stored;
    return input;
}

double padded_sound::memory(const input_part& input, const padding_sizes& sizes) {
    return static_cast<double>(capacity_for(sizes) * sizeof(float)) * input.transformed();
}

void padded_sound::reset() {
    for (sample_line& line : lines_) {
        line.restart(-static_cast<std::int64_t>(sizes_.before));
        line.add_silence(sizes_.before);
    }
    length_ = 0;
    has_start_ = is_finished_ = false;
}

void padded_sound::push(const audio_block& block) {
    for (unsigned channel = 0; channel < lines_.size(); ++channel)
        mixer_.read(block, channel, lines_[channel].extend(block.length));
    length_ += static_cast<std::int64_t>(block.length);
    if (!has_start_ && length_ >= static_cast<std::int64_t>(sizes_.history))
        predict_start();
}

std::vector<std::vector<float>> padded_sound::predicted(bool at_start) {
    known_end known{{}, std::min(static_cast<std::size_t>(length_), sizes_.history), at_start, is_iq_};
    for (sample_line& line : lines_)
        known.edges.push_back(line.at(at_start ? 0 : length_));
    return continuations_of(known, at_start ? sizes_.before : sizes_.after);
}

void padded_sound::predict_start() {
    const auto before = predicted(true);
    for (std::size_t channel = 0; channel < lines_.size(); ++channel)
        std::ranges::copy(before[channel], std::reverse_iterator(lines_[channel].at(0)));
    has_start_ = true;
}

void padded_sound::finish() {
    if (!has_start_)
        predict_start();
    const auto after = predicted(false);
    for (std::size_t channel = 0; channel < lines_.size(); ++channel) {
        lines_[channel].add_silence(sizes_.after);
        std::ranges::copy(after[channel], lines_[channel].at(length_));
    }
    is_finished_ = true;
}

void padded_sound::drop_before(std::int64_t number) {
    number = std::min(number, length_ - static_cast<std::int64_t>(sizes_.history));
    for (sample_line& line : lines_)
        if (has_start_ && number - line.first() >= std::int64_t(slack_for(std::size_t(line.end() - number))))
            line.drop_before(number);
}

audio_block padded_sound::read(std::int64_t first, bool with_padding) {
    const std::int64_t end = with_padding ? lines_.front().end() : length_;
    if (first >= end || (with_padding && !has_start_))
        return {.length = is_finished_ ? longest_push : 0};
    for (std::size_t channel = 0; channel < lines_.size(); ++channel)
        planes_[channel] = at(channel, first);
    return {planes_, 0, static_cast<std::size_t>(end - first)};
}

}  // namespace kfft::detail
