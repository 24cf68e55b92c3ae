#include "audio/meter/frame_mean.hpp"

#include <algorithm>

namespace kfft::detail {
namespace {

/// The share of a band's energy, a quarter of a decibel, that is not worth a last reading which leaps.
constexpr double spare_share = 1.0 / 16;

}  // namespace

frame_mean::frame_mean(const averaged_parts& parts, padded_sound& sound, const warning_list& warnings)
    : parts_(parts), sound_(sound), chain_(parts.chain, warnings), balance_(parts),
      smoother_(parts.chain.frame_size(), parts.chain.frame_time(), parts.smoothing),
      batch_(parts.batch_frames() * parts.chain.frame_size()), frame_(batch_.data(), parts.chain.frame_size()),
      sums_(frame_.size()), tails_(parts.lags() ? frame_.size() : 0) {
    reset();
}

bool frame_mean::can_adapt(const averaged_parts& parts) const {
    return parts.source == parts_.source && (parts.smoothing > 0) == (parts_.smoothing > 0);
}

void frame_mean::adapt(const averaged_parts& parts) {
    chain_.adapt(parts.chain);
    smoother_.set_time_constant(parts.chain.frame_time(), parts.smoothing);
}

void frame_mean::reset() {
    chain_.reset();
    smoother_.reset();
    waiting_ = {};
    clear();
    std::ranges::fill(tails_, tail{});
    fed_ = parts_.first_sample;
    frames_ = -static_cast<std::int64_t>(parts_.idle_frames);
    // Silence fills half of a lagging source's first frame, which therefore counts for a whole hop.
    done_ = parts_.lags() ? start_of(0) : 0;
}

std::int64_t frame_mean::centre_of(std::int64_t frame) const {
    return std::int64_t(parts_.timing.first_centre) + frame * std::int64_t(parts_.timing.hop_size);
}

std::int64_t frame_mean::start_of(std::int64_t frame) const {
    return centre_of(frame) - std::int64_t(parts_.timing.hop_size / 2);
}

std::int64_t frame_mean::first_needed() const {
    return std::min(fed_, centre_of(frames_) - std::int64_t(parts_.reach()));
}

bool frame_mean::next_frame() {
    while (waiting_.empty()) {
        waiting_ = std::span(batch_).first(chain_.next(batch_) * frame_.size());
        if (!waiting_.empty())
            break;
        const audio_block rest = sound_.read(fed_, !parts_.lags());
        if (rest.length == 0 || chain_.progress().stopped())
            return false;
        fed_ += static_cast<std::int64_t>(chain_.push(rest));
    }
    frame_ = waiting_.first(frame_.size());
    waiting_ = waiting_.subspan(frame_.size());
    if (frames_ >= 0) {
        balance_.apply(sound_, centre_of(frames_), frame_);
        smoother_.apply(frame_);
    }
    ++frames_;
    return true;
}

template <class Add>
bool frame_mean::walk_to(std::int64_t until, Add add) {
    while (done_ < until) {
        while (start_of(frames_) <= done_)
            if (!next_frame())
                return false;
        const std::int64_t count = std::min(until, start_of(frames_)) - done_;
        add(static_cast<double>(count));
        done_ += count;
    }
    return true;
}

bool frame_mean::gather(std::int64_t until) {
    const auto hop = static_cast<std::int64_t>(parts_.timing.hop_size);
    const bool is_last = sound_.is_finished() && until >= sound_.length();
    if (parts_.is_prompt)
        until = start_of((until + hop - 1) / hop);
    if (sound_.is_finished())
        until = is_last ? sound_.length() : std::min(until, sound_.length());
    const bool is_complete = walk_to(until, [this](double count) {
        vectorised([count, size = sums_.size(), sums = sums_.data(), power = frame_.data()] {
            for (std::size_t i = 0; i < size; ++i)
                sums[i] += count * power[i];
        });
        weight_ += count;
    });
    if (!is_complete || !is_last || tails_.empty())
        return is_complete;
    // The filters that lower the rate delay a long window by less than half its length.
    return walk_to(until + std::int64_t(parts_.chain.layout.longest_window * 3 / 2), [this](double count) {
        for (std::size_t i = 0; i < tails_.size(); ++i) {
            tails_[i].held += count * frame_[i];
            tails_[i].highest = std::max(tails_[i].highest, frame_[i]);
        }
    });
}

void frame_mean::read(std::size_t first, std::span<float> out, double length) const {
    // An interval that is shorter than the hop may hold no centre, and then shows the frame before.
    if (weight_ == 0)
        std::copy_n(&frame_[first], out.size(), out.begin());
    else
        std::transform(&sums_[first], &sums_[first] + out.size(), out.begin(),
                       [share = 1 / weight_](double sum) { return static_cast<float>(sum * share); });

    for (std::size_t i = 0; i < out.size() && !tails_.empty(); ++i) {
        const tail& rest = tails_[first + i];
        const double all = out[i] + rest.held / length;
        const double steady = std::min<double>(all, std::max(out[i], rest.highest));
        const double spare = spare_share * (rest.given / length + all);
        out[i] = static_cast<float>(std::min<double>(std::max(steady, all - spare), highest_power));
    }
}

void frame_mean::clear() {
    for (std::size_t i = 0; i < tails_.size(); ++i)
        tails_[i].given += sums_[i];
    std::ranges::fill(sums_, 0.0);
    weight_ = 0;
}

}  // namespace kfft::detail
