#include "audio/meter/tone_finder.hpp"

#include <algorithm>

namespace kfft::detail {

tone_finder::tone_finder(const tone_part& part)
    : part_(part), window_size_(part.window_size()), converter_(part.input.format), transform_(part, window_size_),
      lines_(part.input.transformed()), until_window_(window_size_), tones_(part.input.kept(), steady_tone(part)) {
    for (std::vector<double>& line : lines_)
        line.reserve(3 * window_size_);
}

void tone_finder::push(audio_block block) {
    constexpr std::size_t piece = 2048;
    while (block.length != 0) {
        const std::size_t count = std::min({block.length, until_window_, piece});
        read({block.planes, block.offset, count});
        block.offset += count;
        block.length -= count;
        if ((until_window_ -= count) != 0)
            continue;
        add_window(true);
        until_window_ = window_size_ / 2;
        for (std::vector<double>& line : lines_)
            if (line.size() == 3 * window_size_)
                line.erase(line.begin(), line.begin() + std::ptrdiff_t(3 * window_size_ / 2));
    }
}

void tone_finder::read(const audio_block& block) {
    const channel_part& input = part_.input;
    for (unsigned channel = 0; channel < lines_.size(); ++channel) {
        std::vector<double>& line = lines_[channel];
        line.resize(line.size() + block.length);
        double* added = &line[line.size() - block.length];
        if (input.shares.empty())
            converter_.convert(block, input.only_channel.value_or(channel), added);
        for (unsigned other = 0; other < input.shares.size(); ++other) {
            other_channel_.resize(block.length);
            converter_.convert(block, other, other_channel_.data());
            for (std::size_t i = 0; i < block.length; ++i)
                added[i] += input.shares[other] * other_channel_[i];
        }
    }
}

steady_tone::sound tone_finder::sound_of(std::size_t channel) const {
    return std::span(lines_).subspan(channel, part_.input.averaged());
}

void tone_finder::add_window(bool on_grid) {
    for (std::size_t channel = 0; channel < tones_.size(); ++channel)
        tones_[channel].add(transform_, sound_of(channel), on_grid);
}

void tone_finder::end_run() {
    if (lines_.front().size() > window_size_ && until_window_ != window_size_ / 2)
        add_window(false);
    for (std::size_t channel = 0; channel < tones_.size(); ++channel)
        tones_[channel].end_run(sound_of(channel));
    for (std::vector<double>& line : lines_)
        line.clear();
    until_window_ = window_size_;
}

void tone_finder::reset() {
    for (std::vector<double>& line : lines_)
        line.clear();
    until_window_ = window_size_;
    std::ranges::fill(tones_, steady_tone(part_));
}

tone_spectrum tone_finder::steady(std::size_t channel) const {
    return tones_[channel].find(sound_of(channel));
}

tone_figures tone_finder::figures(std::size_t channel, bool is_brief) const {
    const steady_tone& tone = tones_[channel];
    const bool takes_latest = !tone.latest_window().power.empty() && (is_brief || !tone.has_windows());
    return takes_latest ? tone.latest_window().figures : steady(channel).figures;
}

void tone_finder::start_reading() {
    for (steady_tone& tone : tones_)
        tone.start_reading();
}

}  // namespace kfft::detail
