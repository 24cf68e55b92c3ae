#include "render/chart/axis.hpp"

#include <algorithm>
#include <cmath>

namespace kfft::render {

double axis::position_of(double value) const {
    const detail::frequency_scale bend{scale, style, tuning};
    const double start = bend.position_of(low);
    // Bin 0 reaches below 0 Hz, where a logarithm has no value.
    const double place = bend.position_of(scale == freq_scale::linear ? value : std::max(value, 1e-300));
    return (place - start) / (bend.position_of(high) - start);
}

double axis::value_at(double position) const {
    const detail::frequency_scale bend{scale, style, tuning};
    return bend.hz_at(std::lerp(bend.position_of(low), bend.position_of(high), position));
}

int axis::pixel_of(double value, int length) const {
    // A value on the edge between two pixels belongs to the higher one, however it was rounded.
    return static_cast<int>(std::clamp(position_of(value) * length + 1e-6, 0.0, length - 1.0));
}

}  // namespace kfft::render
