#include "audio/steps/unit_scale.hpp"

#include "fft/vector_math.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace kfft::detail {

unit_scale::unit_scale(const scale_part& scale)
    : unit_(scale.unit), floor_(static_cast<float>(scale.floor)),
      per_doubling_(static_cast<float>(scale.per_decade * std::log10(2.0))), offset_(static_cast<float>(scale.offset)),
      adds_floor_(scale.adds_floor), takes_magnitudes_(scale.takes_magnitudes) {
    plain_decibels_ =
        unit_ == unit::db && scale.per_decade == 10 && floor_ == power_floor && offset_ == 0 && !adds_floor_;
}

void unit_scale::from_power(std::span<float> values) const {
    if (plain_decibels_)
        power_to_decibels(values, values.data());
    else if (unit_ == unit::db && adds_floor_)
        scaled_log2_of_sum(values, values.data(), floor_, per_doubling_, offset_);
    else if (unit_ == unit::db)
        scaled_log2(values, values.data(), floor_, per_doubling_, offset_);
    else if (unit_ == unit::magnitude && !takes_magnitudes_)
        take_roots(values, 0);
    else if (unit_ == unit::power && takes_magnitudes_)
        for (float& value : values)
            value = std::min(value * value, std::numeric_limits<float>::max());
}

peak_clamp::peak_clamp(double depth, const source_layout& layout)
    : depth_(static_cast<float>(depth)), bands_(layout.frequencies.size()), peaks_(depth != 0 ? layout.channels : 0) {
    reset();
}

template <class Level, class Visit>
void peak_clamp::for_each_run(std::span<Level> levels, Visit visit) const {
    if (peaks_.empty() || levels.empty())
        return;
    const std::size_t run = peaks_.size() == 1 ? levels.size() : bands_;
    for (std::size_t index = 0; (index + 1) * run <= levels.size(); ++index)
        visit(index % peaks_.size(), levels.subspan(index * run, run));
}

void peak_clamp::note(std::span<const float> levels) {
    for_each_run(levels, [&](std::size_t channel, std::span<const float> run) {
        peaks_[channel] = std::max(peaks_[channel], highest_of(run));
    });
}

void peak_clamp::apply(std::span<float> levels) const {
    for_each_run(levels, [&](std::size_t channel, std::span<float> run) { raise_to(run, peaks_[channel] - depth_); });
}

void peak_clamp::reset() {
    std::fill(peaks_.begin(), peaks_.end(), -std::numeric_limits<float>::infinity());
}

}  // namespace kfft::detail
