#include "render/chart/history.hpp"

#include "common/float_lanes.hpp"
#include "render/chart/frequency_grid.hpp"

#ifdef __linux__
#include <sys/mman.h>
#endif

#include <cmath>
#include <memory>

namespace kfft::render {
namespace {

/// Touching an overview's tens of megabytes page by page takes a tenth of the time for ten minutes of sound.
void advise_huge_pages([[maybe_unused]] void* first, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
    constexpr std::size_t huge_page = std::size_t{2} << 20;
    if (std::align(huge_page, huge_page, first, bytes) != nullptr)
        madvise(first, bytes / huge_page * huge_page, MADV_HUGEPAGE);
#endif
}

}  // namespace

std::int64_t slot_of(double time, double duration) {
    // Frames often lie exactly on an edge, and rounding must not scatter them to either side.
    return static_cast<std::int64_t>(std::min(std::floor(time / duration + 1e-6), 0x1p62));
}

history::history(const settings& chosen) : settings_(chosen), slot_duration_(chosen.slot_duration) {
    cells_.reserve(chosen.capacity);
    values_.reserve(chosen.capacity * chosen.width);
    advise_huge_pages(values_.data(), values_.capacity() * sizeof(float));
}

void history::restart(double begin) {
    slot_duration_ = settings_.slot_duration;
    begin_ = begin;
    oldest_ = 0;
    cells_.clear();
    values_.clear();
}

bool history::joins_newest(double time) const {
    return size() > 0 && slot_of(time, slot_duration_) <= slot_of(cell(size() - 1).time, slot_duration_);
}

void history::add(const timed_values& spectrum) {
    while (settings_.overflow == when_full::double_slots && size() == settings_.capacity &&
           !joins_newest(spectrum.time))
        double_slots();
    if (joins_newest(spectrum.time)) {
        merge(cells_[place_of(size() - 1)], values_of(size() - 1), spectrum);
    } else if (size() < settings_.capacity) {
        cells_.push_back({spectrum.time, spectrum.duration});
        values_.insert(values_.end(), spectrum.values.begin(), spectrum.values.end());
    } else {
        cells_[oldest_] = {spectrum.time, spectrum.duration};
        std::copy(spectrum.values.begin(), spectrum.values.end(), values_of(0).begin());
        oldest_ = place_of(1);
        begin_ = cells_[oldest_].time;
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
    into.time += std::max(0.0, more.time - into.time) * share;
    // In this form a steady level stays exact, however many spectra a cell takes.
    detail::vectorised([values, added = more.values, step = static_cast<float>(share)] {
        std::transform(values.begin(), values.end(), added.begin(), values.begin(),
                       [step](float mean, float power) { return mean + (power - mean) * step; });
    });
}

timed_values history::cell(std::size_t index) const {
    const std::size_t place = place_of(index);
    return {{values_.data() + place * settings_.width, settings_.width}, cells_[place].time, cells_[place].duration};
}

std::size_t history::first_from(std::int64_t column, double duration) const {
    std::size_t low = 0;
    for (std::size_t high = size(); low < high;) {
        const std::size_t middle = (low + high) / 2;
        if (slot_of(cell(middle).time, duration) < column)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool history::read(std::int64_t column, double duration, bool to_the_end, std::span<float> out) const {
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
