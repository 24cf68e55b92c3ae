#include "audio/unit_scale.hpp"

#include "common/float_lanes.hpp"
#include "fft/vector_math.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace kfft::detail {
namespace {

float highest_of(std::span<const float> values) {
    // Compilers do not vectorise a float maximum by themselves.
    std::array<float4, 4> highs;
    highs.fill(float4{} + values[0]);
    std::size_t i = 0;
    while (i + 16 <= values.size())
        for (float4& high : highs) {
            const float4 lanes = load4(&values[i]);
            high = high > lanes ? high : lanes;
            i += 4;
        }
    float highest = values[0];
    for (const float4 high : highs)
        highest = std::max({highest, high[0], high[1], high[2], high[3]});
    for (; i < values.size(); ++i)
        highest = std::max(highest, values[i]);
    return highest;
}

}  // namespace

unit_scale::unit_scale(const scale_part& scale)
    : unit_(scale.unit), floor_(static_cast<float>(scale.floor)),
      per_doubling_(static_cast<float>(scale.per_decade * std::log10(2.0))), offset_(static_cast<float>(scale.offset)) {
    plain_decibels_ = unit_ == unit::db && scale.per_decade == 10 && floor_ == power_floor && offset_ == 0;
}

void unit_scale::from_power(std::span<float> values) const {
    if (plain_decibels_)
        power_to_decibels(values, values.data());
    else if (unit_ == unit::db)
        scaled_log2(values, values.data(), floor_, per_doubling_, offset_);
    else if (unit_ == unit::magnitude)
        for (float& value : values)
            value = std::sqrt(value);
}

void clamp_under_peak(std::span<float> values, double depth) {
    if (depth == 0 || values.empty())
        return;
    vectorised([values, reach = static_cast<float>(depth)] {
        const float lowest = highest_of(values) - reach;
        for (float& value : values)
            value = value > lowest ? value : lowest;
    });
}

}  // namespace kfft::detail
