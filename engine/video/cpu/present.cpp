#include "video/cpu/present.hpp"

#include "common/float_lanes.hpp"
#include "fft/vector_math.hpp"

#include <cmath>
#include <functional>
#include <numbers>
#include <numeric>

namespace kfft::detail::video {
namespace {

using std::size_t;

/// A real negative bin has one phase, whichever way it was rounded or mirrored.
float with_positive_pi(float phase) {
    return phase <= -std::numbers::pi_v<float> ? std::numbers::pi_v<float> : phase;
}

}  // namespace

void phases_of(const float* bins, size_t count, float* phases) {
    take_phases({bins, 2 * count}, phases);
    vectorised(
        [=] { std::transform(phases, phases + count, phases, [](float phase) { return with_positive_pi(phase); }); });
}

void conjugate(float* phases, size_t count) {
    vectorised(
        [=] { std::transform(phases, phases + count, phases, [](float phase) { return with_positive_pi(-phase); }); });
}

void write_levels(const workers& team, const float* power, unit wanted, rows target) {
    const half_plane& plane = team.plane();
    team.for_each(plane.height, [&](size_t y, unsigned worker) {
        const float* row = power + y * plane.columns;
        float* converted = team.line(worker, 0);
        if (wanted == unit::db)
            team.floats().decibels(row, plane.columns, converted);
        else if (wanted == unit::magnitude)
            team.floats().take_roots(row, plane.columns, 0, converted);
        const float* half = wanted == unit::power ? row : converted;
        plane.write_right(half, target.row<float>(plane.right_target(y)));
        plane.write_left(half, target.row<float>(plane.left_target(y)));
    });
}

void write_phases(const workers& team, const float* bins, rows target) {
    const half_plane& plane = team.plane();
    team.for_each(plane.height, [&](size_t y, unsigned worker) {
        float* half = team.line(worker, 0);
        phases_of(bins + 2 * y * plane.columns, plane.columns, half);
        plane.write_right(half, target.row<float>(plane.right_target(y)));
        conjugate(half, plane.columns);
        plane.write_left(half, target.row<float>(plane.left_target(y)));
    });
}

averager::averager(const workers& team, const bin_groups& groups)
    : workers_(team), folded_((team.plane().height / 2 + 1) * team.padded_columns()), places_(groups.rings.size()),
      divisors_(groups.divisors.begin(), groups.divisors.end()), sums_(divisors_.size()), across_(team.plane().columns),
      ones_(team.plane().columns, 1.0F) {
    const size_t columns = team.plane().columns;
    const size_t ring_count = divisors_.size() - columns - (team.plane().height / 2 + 1);
    ring_sums_.resize(ring_count * ways);
    for (size_t first = 0; first < places_.size(); first += columns) {
        const auto rings = groups.rings.subspan(first, columns);
        inner_counts_.push_back(static_cast<size_t>(std::ranges::lower_bound(rings, ring_count - 1) - rings.begin()));
        for (size_t x = 0; x < columns; ++x)
            places_[first + x] = static_cast<std::uint16_t>(rings[x] * ways + x % ways);
    }
}

void averager::add_to_rings(size_t distance, const float* row) {
    const size_t columns = workers_.plane().columns;
    const std::uint16_t* places = &places_[distance * columns];
    const size_t inner = inner_counts_[distance];
    float* sums = ring_sums_.data();
#pragma GCC unroll 4
    for (size_t x = 0; x < inner; ++x)
        sums[places[x]] += row[x];
    ring_sums_.back() += workers_.floats().weighted_sum(row + inner, ones_.data(), columns - inner, 0);
}

void averager::take(const simd::spectrum_tile& bins) const {
    workers_.frames().tile_to_folded_power(bins, folded_.data(), workers_.padded_columns());
}

void averager::take(const float* power) const {
    const half_plane plane = workers_.plane();
    const denormal_guard guard;
    for (size_t distance = 0; distance <= plane.height / 2; ++distance) {
        const float* above = power + (plane.height - distance) % plane.height * plane.columns;
        std::transform(above, above + plane.columns, power + distance * plane.columns,
                       &folded_[distance * workers_.padded_columns()], std::plus<>{});
    }
}

void averager::write_means(float* means) {
    const half_plane plane = workers_.plane();
    const size_t columns = plane.columns;
    const size_t stride = workers_.padded_columns();
    const denormal_guard guard;
    std::ranges::fill(across_, 0.0F);
    std::ranges::fill(ring_sums_, 0.0F);
    float* across = across_.data();
    float* row = workers_.line(0, 0);
    // Each sum stands for its mirror image too, but for those on an axis or at an even side's end, which are their own.
    for (size_t distance = 0; distance <= plane.height / 2; ++distance) {
        const float weight = distance == 0 || 2 * distance == plane.height ? 1 : 2;
        const float* folded = &folded_[distance * stride];
        vectorised([=] {
            for (size_t x = 0; x < columns; ++x)
                row[x] = weight * folded[x];
            row[0] /= 2;
            if (plane.width % 2 == 0)
                row[columns - 1] /= 2;
            for (size_t x = 0; x < columns; ++x)
                across[x] += row[x];
        });
        sums_[columns + distance] = workers_.floats().weighted_sum(row, ones_.data(), columns, 0);
        add_to_rings(distance, row);
    }
    std::ranges::copy(across_, sums_.begin());
    double* rings = &sums_[columns + plane.height / 2 + 1];
    for (size_t ring = 0; ring < ring_sums_.size() / ways; ++ring)
        rings[ring] = std::accumulate(&ring_sums_[ring * ways], &ring_sums_[ring * ways] + ways, 0.0);
    for (size_t group = 0; group < sums_.size(); ++group)
        means[group] = static_cast<float>(sums_[group] / divisors_[group]);
}

}  // namespace kfft::detail::video
