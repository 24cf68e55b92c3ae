#include "video/cpu/correlator.hpp"

#include "common/float_lanes.hpp"
#include "fft/denormal_guard.hpp"

#include <array>
#include <cmath>
#include <complex>
#include <limits>
#include <numbers>

namespace kfft::detail::video {
namespace {

using std::size_t;

constexpr double turn = 2 * std::numbers::pi;
constexpr size_t moments = 3;

/// An index along a transform's side, as a distance from 0 in either direction.
double signed_index(size_t index, size_t side) {
    return static_cast<double>(index) - (index > side / 2 ? static_cast<double>(side) : 0);
}

}  // namespace

correlator::correlator(const workers& team, const correlation_weights& weights)
    : workers_(team), across_(weights.across.begin(), weights.across.end()),
      down_(weights.down.begin(), weights.down.end()), cross_power_(2 * team.plane().size()),
      inverse_(team.instructions(), {team.plane().height, team.plane().width}, team.count()),
      correlation_(team.plane().width * team.plane().height), column_sums_(2 * moments * 2 * team.plane().columns) {}

void correlator::cross_power(const float* now, const float* before) {
    const half_plane plane = workers_.plane();
    const denormal_guard guard;
    workers_.for_each(plane.height, [&](size_t y, unsigned) {
        const float* a = now + 2 * y * plane.columns;
        const float* b = before + 2 * y * plane.columns;
        float* out = &cross_power_[2 * y * plane.columns];
        const float row_weight = down_[std::min(y, plane.height - y)];
        for (size_t x = 0; x < plane.columns; ++x) {
            // In doubles, since |P|² is a level to the fourth power, which leaves a float's range at both ends.
            const double re = double{a[2 * x]} * b[2 * x] + double{a[2 * x + 1]} * b[2 * x + 1];
            const double im = double{a[2 * x + 1]} * b[2 * x] - double{a[2 * x]} * b[2 * x + 1];
            const double gain =
                row_weight * across_[x] / std::sqrt(re * re + im * im + std::numeric_limits<double>::min());
            out[2 * x] = static_cast<float>(re * gain);
            out[2 * x + 1] = static_cast<float>(im * gain);
        }
    });
}

correlation_peak correlator::find_peak() {
    const half_plane plane = workers_.plane();
    const float* values = correlation_.data();
    inverse_.inverse(reinterpret_cast<const std::complex<float>*>(cross_power_.data()), correlation_.data());
    const auto place = static_cast<size_t>(std::max_element(values, values + plane.width * plane.height) - values);
    return {static_cast<float>(signed_index(place % plane.width, plane.width)),
            static_cast<float>(signed_index(place / plane.width, plane.height))};
}

correlation_sums correlator::sum_at(float x, float y) {
    const half_plane plane = workers_.plane();
    const size_t length = 2 * plane.columns;
    const denormal_guard guard;
    std::fill(column_sums_.begin(), column_sums_.end(), 0.0F);
    for (size_t row = 0; row < plane.height; ++row) {
        const double v = signed_index(row, plane.height) / static_cast<double>(plane.height);
        const float* values = &cross_power_[row * length];
        float* sums = column_sums_.data();
        std::complex<double> factor = std::polar(1.0, turn * v * y);
        for (size_t moment = 0; moment < moments; ++moment, factor *= v, sums += 2 * length)
            vectorised([=, cosine = static_cast<float>(factor.real()), sine = static_cast<float>(factor.imag())] {
                for (size_t i = 0; i < length; ++i) {
                    sums[i] += cosine * values[i];
                    sums[length + i] += sine * values[i];
                }
            });
    }

    std::array<double, 6> total{};
    for (size_t column = 0; column < plane.columns; ++column) {
        const double u = static_cast<double>(column) / static_cast<double>(plane.width);
        // A column stands for its mirror image too, which adds the same to each sum.
        const auto factor = std::polar(column == 0 || 2 * column == plane.width ? 1.0 : 2.0, turn * u * x);
        std::array<std::complex<double>, moments> z;
        for (size_t moment = 0; moment < moments; ++moment) {
            const float* cosine = &column_sums_[2 * moment * length + 2 * column];
            const float* sine = cosine + length;
            z[moment] = factor * std::complex<double>(cosine[0] - sine[1], cosine[1] + sine[0]);
        }
        const std::array terms{z[0].real(),         u * z[0].imag(), z[1].imag(),
                               u * u * z[0].real(), u * z[1].real(), z[2].real()};
        std::transform(total.begin(), total.end(), terms.begin(), total.begin(), std::plus<>{});
    }
    const auto sum = [&](size_t index) { return static_cast<float>(total[index]); };
    return {sum(0), sum(1), sum(2), sum(3), sum(4), sum(5)};
}

}  // namespace kfft::detail::video
