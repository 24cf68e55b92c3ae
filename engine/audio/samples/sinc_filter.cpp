#include "audio/samples/sinc_filter.hpp"

#include "common/windows.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace kfft::detail {
namespace {

sinc_filter kaiser_filter(double width, double reach, double beta) {
    return {width, reach, beta, 1 / bessel_i0(beta)};
}

}  // namespace

sinc_filter sinc_filter::of(resampler_style style, unsigned rate, unsigned new_rate) {
    const double lower = static_cast<double>(std::min(rate, new_rate)) / rate;
    if (style == resampler_style::torchaudio)
        return {0.99 * lower, 6 / (0.99 * lower)};
    // These three constants are a fit to soxr_hq, which is several filters in a row.
    if (style == resampler_style::soxr)
        return kaiser_filter(0.956872 * lower, 96.83 / lower, 13.04);

    const double hertz = std::min<double>(0.97 * new_rate, rate);
    sinc_filter filter{hertz / rate, std::ceil(std::ceil(32.0 * rate / hertz) / 2), 9};
    // FFmpeg scales every phase by the sum of the first.
    double sum = 0;
    for (long tap = 1 - filter.side(); tap <= filter.side(); ++tap)
        sum += filter.at(static_cast<double>(tap));
    filter.gain = 1 / sum;
    return filter;
}

sinc_filter sinc_filter::interpolator(double filled) {
    // Kaiser's formulas.
    constexpr double decibels = 110;
    return kaiser_filter(1, std::ceil((decibels - 7.95) / (14.36 * (1 - filled)) / 2), 0.1102 * (decibels - 8.7));
}

double sinc_filter::at(double time) const {
    const double place = time / reach;
    if (std::abs(place) > 1)
        return 0;
    const double window =
        beta != 0 ? bessel_i0(beta * std::sqrt(1 - place * place)) : (1 + std::cos(std::numbers::pi * place)) / 2;
    const double angle = std::numbers::pi * width * time;
    return gain * width * window * (angle == 0 ? 1 : std::sin(angle) / angle);
}

long sinc_filter::side() const {
    return std::lround(std::ceil(reach));
}

}  // namespace kfft::detail
