#include "render/history.hpp"

#include "render/frequency_grid.hpp"

#include <cmath>

namespace kfft::render {

std::int64_t slot_of(double time, double duration) {
    // Frames often lie exactly on an edge, and rounding must not scatter them to either side.
    return static_cast<std::int64_t>(std::min(std::floor(time / duration + 1e-6), 0x1p62));
}

history::history(const settings& chosen)
    : settings_(chosen), slot_duration_(chosen.slot_duration), sums_(chosen.width) {
    cells_.reserve(chosen.capacity);
    values_.reserve(chosen.capacity * chosen.width);
}

void history::restart(double begin) {
    slot_duration_ = settings_.slot_duration;
    begin_ = begin;
    oldest_ = 0;
    cells_.clear();
    values_.clear();
    summing_ = false;
    settled_ = true;
}

void history::add(const timed_values& spectrum) {
    const auto joins_newest = [&] {
        return size() > 0 &&
               slot_of(spectrum.time, slot_duration_) <= slot_of(stretch_of(size() - 1).time, slot_duration_);
    };
    if (!joins_newest()) {
        settle_newest();
        summing_ = false;
        while (size() == settings_.capacity && settings_.overflow == when_full::double_slots)
            double_slots();
    }
    if (joins_newest()) {
        add_to_newest(spectrum);
        return;
    }
    make_room();
    stretch_of(size() - 1) = {spectrum.time, spectrum.duration};
    std::copy(spectrum.values.begin(), spectrum.values.end(), values_of(size() - 1).begin());
}

void history::add_to_newest(const timed_values& spectrum) {
    if (settings_.phase)
        return;
    stretch& newest = stretch_of(size() - 1);
    if (!summing_) {
        const std::span<const float> first = values_of(size() - 1);
        std::transform(first.begin(), first.end(), sums_.begin(),
                       [weight = newest.duration](float power) { return power * weight; });
    }
    std::transform(sums_.begin(), sums_.end(), spectrum.values.begin(), sums_.begin(),
                   [weight = spectrum.duration](double sum, float power) { return sum + power * weight; });
    newest.duration += spectrum.duration;
    newest.time += std::max(0.0, spectrum.time - newest.time) * spectrum.duration / newest.duration;
    summing_ = true;
    settled_ = false;
}

void history::settle_newest() {
    if (settled_)
        return;
    std::transform(
        sums_.begin(), sums_.end(), values_of(size() - 1).begin(),
        [share = 1 / stretch_of(size() - 1).duration](double sum) { return static_cast<float>(sum * share); });
    settled_ = true;
}

void history::make_room() {
    if (size() < settings_.capacity) {
        cells_.emplace_back();
        values_.resize(values_.size() + settings_.width);
    } else {
        oldest_ = place_of(1);
        begin_ = stretch_of(0).time;
    }
}

void history::double_slots() {
    slot_duration_ *= 2;
    std::size_t last = 0;
    for (std::size_t index = 1; index < size(); ++index) {
        const timed_values next = cell(index);
        if (slot_of(next.time, slot_duration_) == slot_of(cells_[last].time, slot_duration_)) {
            merge(cells_[last], values_of(last), next);
        } else if (++last != index) {
            cells_[last] = cells_[index];
            std::copy(next.values.begin(), next.values.end(), values_of(last).begin());
        }
    }
    cells_.resize(last + 1);
    values_.resize(cells_.size() * settings_.width);
}

void history::merge(stretch& into, std::span<float> values, const timed_values& more) const {
    if (settings_.phase)
        return;
    into.duration += more.duration;
    const double share = more.duration / into.duration;
    into.time += (more.time - into.time) * share;
    const auto earlier = static_cast<float>(1 - share);
    const auto later = static_cast<float>(share);
    std::transform(values.begin(), values.end(), more.values.begin(), values.begin(),
                   [=](float a, float b) { return a * earlier + b * later; });
}

timed_values history::cell(std::size_t index) {
    if (index + 1 == size())
        settle_newest();
    return {values_of(index), stretch_of(index).time, stretch_of(index).duration};
}

std::size_t history::first_from(std::int64_t column, double duration) {
    std::size_t low = 0;
    for (std::size_t high = size(); low < high;) {
        const std::size_t middle = (low + high) / 2;
        if (slot_of(stretch_of(middle).time, duration) < column)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool history::read(std::int64_t column, double duration, bool to_the_end, std::span<float> out) {
    if (size() == 0 || column < slot_of(begin_, duration))
        return false;
    const std::size_t first = first_from(column, duration);
    const std::size_t end = to_the_end ? size() : first_from(column + 1, duration);
    if (first < end || first == 0 || first == size()) {
        const timed_values nearest = cell(std::min(first, size() - 1));
        std::copy(nearest.values.begin(), nearest.values.end(), out.begin());
        stretch merged{nearest.time, nearest.duration};
        for (std::size_t index = first + 1; index < end; ++index)
            merge(merged, out, cell(index));
        return true;
    }
    const timed_values before = cell(first - 1);
    const timed_values after = cell(first);
    const double middle = (static_cast<double>(column) + 0.5) * duration;
    const auto share = static_cast<float>(std::clamp((middle - before.time) / (after.time - before.time), 0.0, 1.0));
    if (settings_.phase)
        std::copy_n((share < 0.5F ? before : after).values.begin(), out.size(), out.begin());
    else
        std::transform(before.values.begin(), before.values.end(), after.values.begin(), out.begin(),
                       [share](float a, float b) { return power_between(a, b, share); });
    return true;
}

}  // namespace kfft::render
