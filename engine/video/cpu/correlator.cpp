#include "video/cpu/correlator.hpp"

#include "common/float_lanes.hpp"
#include "fft/denormal_guard.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <complex>
#include <numbers>
#include <utility>

namespace kfft::detail::video {
namespace {

using std::size_t;

constexpr double turn = 2 * std::numbers::pi;
constexpr size_t moments = 3;

/// An index along a transform's side, as a distance from 0 in either direction.
double signed_index(size_t index, size_t side) {
    return static_cast<double>(index) - (index > side / 2 ? static_cast<double>(side) : 0);
}

/// The shortest quick transform along a side that holds every bin with a weight.
size_t kept_side(std::span<const float> weights, size_t side) {
    const auto is_quick = [](size_t length) {
        for (const size_t factor : {2, 3, 5})
            while (length % factor == 0)
                length /= factor;
        return length == 1;
    };
    size_t count = side / 2 + 1;
    while (count > 1 && weights[count - 1] == 0)
        --count;
    while (!is_quick(count))
        ++count;
    return std::min(2 * count, side);
}

/// 0 if none is positive. Positive floats have the order of their bits, and a compiler vectorises that maximum.
float highest_of(const float* values, size_t count) {
    return std::bit_cast<float>(vectorised([=] {
        std::int32_t highest = 0;
        for (size_t i = 0; i < count; ++i)
            highest = std::max(highest, std::bit_cast<std::int32_t>(values[i]));
        return highest;
    }));
}

/// The offset of a Gaussian's top from the middle of three samples, and the factor by which it is higher.
std::pair<double, double> top_between(double before, double middle, double after) {
    if (std::max(before, after) > middle)
        return {0, 1};
    // Next to a sharp peak, a sample may ring below 0.
    const double left = std::log(std::max(before / middle, 0.02));
    const double right = std::log(std::max(after / middle, 0.02));
    const double offset = left + right < 0 ? (left - right) / (2 * (left + right)) : 0;
    return {offset, std::exp((right - left) * offset / 4)};
}

}  // namespace

correlator::correlator(const workers& team, const correlation_weights& weights)
    : workers_(team), kept_{kept_side(weights.across, team.plane().width),
                            kept_side(weights.down, team.plane().height)},
      column_weights_(team.padded_columns()), earlier_(2 * (kept_.columns + simd::max_lanes) * kept_.height),
      cross_power_(2 * kept_.size()),
      inverse_(team.instructions(), cpu::array_kind::to_real, {{kept_.height, kept_.width}}, team.count()),
      correlation_(kept_.width * kept_.height), row_peaks_(kept_.height),
      column_sums_(2 * moments * 2 * kept_.columns) {
    std::copy_n(weights.across.begin(), kept_.columns, column_weights_.begin());
    for (size_t row = 0; row < kept_.height; ++row) {
        const size_t distance = std::min(row, kept_.height - row);
        source_rows_.push_back(static_cast<std::uint32_t>(row == distance ? row : team.plane().height - distance));
        row_weights_.push_back(weights.down[distance]);
    }
    std::fill_n(earlier_.data(), 2 * (kept_.columns + simd::max_lanes) * kept_.height, 0.0F);
}

void correlator::take(const simd::spectrum_tile& bins) const {
    if (bins.first_column < kept_.columns)
        workers_.frames().tile_to_cross_power(bins, {source_rows_.data(), kept_.height, kept_.columns,
                                                     row_weights_.data(), column_weights_.data(), earlier_.data(),
                                                     cross_power_.data(), 2 * kept_.columns});
}

correlator::summit correlator::summit_near(size_t x, size_t y) const {
    const auto at = [&](size_t across, size_t down) {
        return correlation_[down % kept_.height * kept_.width + across % kept_.width];
    };
    const auto [right, across_gain] = top_between(at(x + kept_.width - 1, y), at(x, y), at(x + 1, y));
    const auto [lower, down_gain] = top_between(at(x, y + kept_.height - 1), at(x, y), at(x, y + 1));
    return {signed_index(x, kept_.width) + right, signed_index(y, kept_.height) + lower,
            at(x, y) * across_gain * down_gain};
}

correlation_peak correlator::find_peak() {
    inverse_.run(cross_power_.data(), correlation_.data(), direction::inverse);
    for (size_t y = 0; y < kept_.height; ++y)
        row_peaks_[y] = highest_of(&correlation_[y * kept_.width], kept_.width);
    // The highest peak may lie between samples, and then show this little of its height.
    constexpr float least_share = 0.55F;
    const float least = least_share * std::ranges::max(row_peaks_);
    summit best;
    for (size_t y = 0; y < kept_.height; ++y) {
        if (row_peaks_[y] <= least)
            continue;
        const float* row = &correlation_[y * kept_.width];
        const summit found =
            summit_near(static_cast<size_t>(std::find(row, row + kept_.width, row_peaks_[y]) - row), y);
        if (found.height > best.height)
            best = found;
    }
    const auto in_pixels = [](double place, size_t kept, size_t side) {
        const double half = static_cast<double>(side) / 2;
        return static_cast<float>(
            std::clamp(place * static_cast<double>(side) / static_cast<double>(kept), -half, half));
    };
    return {in_pixels(best.x, kept_.width, workers_.plane().width),
            in_pixels(best.y, kept_.height, workers_.plane().height)};
}

correlation_sums correlator::sum_at(float x, float y, float blur) {
    const half_plane plane = workers_.plane();
    const size_t length = 2 * kept_.columns;
    const auto blurred = [blur](double frequency) { return std::exp(-0.5 * std::pow(turn * blur * frequency, 2)); };
    constexpr double least_gain = 1e-5;
    size_t columns = kept_.columns;
    while (blurred(static_cast<double>(columns - 1) / static_cast<double>(plane.width)) < least_gain)
        --columns;
    const denormal_guard guard;
    std::fill(column_sums_.begin(), column_sums_.end(), 0.0F);
    for (size_t row = 0; row < kept_.height; ++row) {
        const double v = signed_index(row, kept_.height) / static_cast<double>(plane.height);
        const double gain = blurred(v);
        if (gain < least_gain)
            continue;
        const float* values = &cross_power_[row * length];
        float* sums = column_sums_.data();
        std::complex<double> factor = std::polar(gain, turn * v * y);
        for (size_t moment = 0; moment < moments; ++moment, factor *= v, sums += 2 * length)
            vectorised([=, cosine = static_cast<float>(factor.real()), sine = static_cast<float>(factor.imag())] {
                for (size_t i = 0; i < 2 * columns; ++i) {
                    sums[i] += cosine * values[i];
                    sums[length + i] += sine * values[i];
                }
            });
    }

    std::array<double, 6> total{};
    for (size_t column = 0; column < columns; ++column) {
        const double u = static_cast<double>(column) / static_cast<double>(plane.width);
        // A column stands for its mirror image too, which adds the same to each sum.
        const auto factor = std::polar(blurred(u) * (column == 0 || 2 * column == plane.width ? 1 : 2), turn * u * x);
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
