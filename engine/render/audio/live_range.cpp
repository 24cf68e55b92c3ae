#include "render/audio/live_range.hpp"

#include "render/chart/history.hpp"

#include <algorithm>
#include <cmath>

namespace kfft::render {
namespace {

constexpr std::int64_t stretch_count = 8;
/// In seconds.
constexpr double look_interval = 0.05;

}  // namespace

// One more than the memory has, for the one that is being filled.
live_range::live_range(const range_fit& fit, double memory)
    : fit_(fit), stretch_duration_(memory / stretch_count), stretches_(stretch_count + 1) {}

void live_range::clear() {
    std::fill(stretches_.begin(), stretches_.end(), level_census());
    glide_ = {};
    time_ = next_look_ = 0;
}

void live_range::adopt(const live_range& earlier) {
    glide_ = earlier.glide_;
    time_ = earlier.time_;
    next_look_ = earlier.next_look_;
    const std::int64_t own = slot_of(time_, stretch_duration_);
    const std::int64_t other = slot_of(time_, earlier.stretch_duration_);
    for (std::int64_t ahead = 0; ahead <= stretch_count; ++ahead)
        stretch(own + ahead) = earlier.stretches_[(other + ahead) % (stretch_count + 1)];
}

level_census& live_range::stretch(std::int64_t slot) {
    return stretches_[slot % (stretch_count + 1)];
}

void live_range::add(std::span<const float> powers, double time) {
    time = std::max(time, time_);
    const std::int64_t slot = slot_of(time, stretch_duration_);
    for (std::int64_t stale = std::max(slot_of(time_, stretch_duration_) + 1, slot - stretch_count); stale <= slot;
         ++stale)
        stretch(stale) = {};
    stretch(slot).add(powers);
    glide_.advance(time - time_);
    time_ = time;
    const std::optional<value_range> shown = range();
    const bool is_cut_off = fit_.clips && shown && 10 * std::log10(std::ranges::max(powers)) > shown->high;
    if (time < next_look_ && !is_cut_off)
        return;
    next_look_ = time + look_interval;
    level_census all;
    for (const level_census& each : stretches_)
        all.add(each);
    glide_.aim_at(all, fit_);
}

}  // namespace kfft::render
