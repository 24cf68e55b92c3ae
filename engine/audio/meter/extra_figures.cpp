#include "audio/meter/extra_figures.hpp"

#include <algorithm>
#include <utility>

namespace kfft::detail {
namespace {

constexpr const char* drift_warning =
    "the delay drifts, as it does between two devices' clocks, so the gain and the coherence read low in the treble; "
    "record both channels with one device, or measure a shorter part";

}  // namespace

double extra_figures::stored_interval(const meter_parts& parts) {
    return parts.interval * (parts.banded.input.stored.format.rate / parts.banded.rate());
}

void extra_figures::adapt(const meter_parts& parts, std::uint64_t readings) {
    if ((tone_ && parts.tone == tone_->part()) || (transfer_ && parts.transfer && transfer_->adapt(*parts.transfer)))
        return;
    auto tone = parts.tone ? std::make_unique<tone_finder>(*parts.tone) : nullptr;
    transfer_ = parts.transfer ? std::make_unique<transfer_analysis>(*parts.transfer) : nullptr;
    tone_ = std::move(tone);
    stop_when(is_unwanted_);
    start_at(readings);
}

void extra_figures::start_at(std::uint64_t reading) {
    latest_.reset();
    end_reading();
    current_ = latest_;
    waiting_.clear();
    readings_ = reading;
}

void extra_figures::push(audio_block block) {
    if (!tone_ && !transfer_) {
        length_ += block.length;
        return;
    }
    while (block.length != 0) {
        const auto end = static_cast<std::uint64_t>(std::llround(static_cast<double>(readings_ + 1) * interval_));
        if (end <= length_) {
            end_reading();
            continue;
        }
        const audio_block part{block.planes, block.offset, std::min<std::uint64_t>(block.length, end - length_)};
        if (tone_)
            tone_->push(part);
        if (transfer_)
            transfer_->push(part);
        length_ += part.length;
        block.offset += part.length;
        block.length -= part.length;
    }
}

void extra_figures::end_reading() {
    if (tone_) {
        // A steady window needs one on either side, and all three do not fit into less.
        const bool is_brief = interval_ < 2.0 * static_cast<double>(tone_->part().window_size());
        std::vector<tone_figures> channels;
        while (channels.size() < tone_->part().input.kept())
            channels.push_back(tone_->figures(channels.size(), is_brief));
        latest_ = std::make_shared<figure_list>(list_figures(channels));
        tone_->start_reading();
    }
    if (transfer_) {
        transfer_->end_reading();
        if (std::exchange(version_, transfer_->version()) != transfer_->version() || !latest_)
            latest_ = std::make_shared<figure_list>(
                list_figures(transfer_->delay(), transfer_->part().source.rate(), transfer_->curves()));
        if (transfer_->delay().drift != 0)
            warnings_.add_once(drift_warning);
        transfer_->start_reading();
    }
    if (latest_)
        waiting_.push_back(latest_);
    ++readings_;
}

void extra_figures::end_channel(unsigned channel) {
    if (transfer_)
        transfer_->end_channel(channel);
}

void extra_figures::finish() {
    if (std::exchange(length_, 0) == 0)
        return;
    if (tone_)
        tone_->end_run();
    if (transfer_)
        transfer_->end_run();
    end_reading();
}

void extra_figures::reset() {
    if (tone_)
        tone_->reset();
    if (transfer_)
        transfer_->reset();
    length_ = 0;
    start_at(0);
}

void extra_figures::stop_when(std::function<bool()> is_unwanted) {
    is_unwanted_ = std::move(is_unwanted);
    if (transfer_)
        transfer_->progress().stop_when(is_unwanted_);
}

void extra_figures::next(bool is_last) {
    // At two rates, rounding can give the meter one reading more or less.
    if (waiting_.empty())
        return;
    current_ = is_last ? waiting_.back() : waiting_.front();
    waiting_.pop_front();
}

}  // namespace kfft::detail
