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

}  // namespace kfft::detail
