#include "video/cpu/present.hpp"

#include "common/float_lanes.hpp"

#include <cmath>
#include <functional>
#include <numbers>
#include <numeric>

namespace kfft::detail::video {
namespace {

using std::size_t;
using std::uint8_t;

/// A real negative bin has one phase, whichever way it was rounded or mirrored.
float with_positive_pi(float phase) {
    return phase <= -std::numbers::pi_v<float> ? std::numbers::pi_v<float> : phase;
}

void phases_of(const float* bins, size_t count, float* phases) {
    // Adding 0 turns -0 into 0, so that an empty bin has a phase of 0.
    for (size_t x = 0; x < count; ++x)
        phases[x] = with_positive_pi(std::atan2(bins[2 * x + 1] + 0.0F, bins[2 * x] + 0.0F));
}

void conjugate(float* phases, size_t count) {
    std::transform(phases, phases + count, phases, [](float phase) { return with_positive_pi(-phase); });
}

void keep_highest(const uint8_t* first, const uint8_t* second, size_t count, uint8_t* highest) {
    std::transform(first, first + count, second, highest, [](uint8_t a, uint8_t b) { return std::max(a, b); });
}

void add_pick(std::vector<simd::byte_picks>& picks, std::uint32_t place) {
    constexpr std::uint32_t most = sizeof picks.front().places;
    if (picks.empty() || picks.back().count == most || place - picks.back().first >= most)
        picks.push_back({.places = {}, .first = place, .count = 0});
    simd::byte_picks& last = picks.back();
    last.places[last.count++] = static_cast<uint8_t>(place - last.first);
}

size_t picked_stride(size_t pixels) {
    return cpu::skewed<uint8_t>(pixels + sizeof(simd::byte_picks::places));
}

}  // namespace

void write_levels(const workers& team, const float* power, unit wanted, rows target) {
    const half_plane& plane = team.plane();
    team.for_each(plane.height, [&](size_t y, unsigned worker) {
        const float* row = power + y * plane.columns;
        float* converted = team.line(worker, 0);
        if (wanted == unit::db)
            team.floats().decibels(row, plane.columns, converted);
        else if (wanted == unit::magnitude)
            std::transform(row, row + plane.columns, converted, [](float value) { return std::sqrt(value); });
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

colourer::colourer(const workers& team, const colouring& how)
    : workers_(team), phase_(how.phase), low_(how.low), steps_per_unit_(255 / (how.high - how.low)),
      palette_(how.palette.begin(), how.palette.end()), rows_(how.rows.begin(), how.rows.end()),
      pixel_count_(how.columns.size()), steps_(phase_ ? 0 : team.plane().height * team.padded_columns()),
      picked_(team.count() * picked_stride(pixel_count_)) {
    if (!phase_ && !how.columns.empty())
        common_count_ = std::ranges::min(how.columns, {}, &bin_range::count).count;
    for (size_t pixel = 0; pixel < pixel_count_; ++pixel) {
        const bin_range bins = how.columns[pixel];
        if (!phase_ && bins.count != common_count_)
            wider_.emplace_back(pixel, bins);
        add_pick(firsts_, phase_ ? bins.first + bins.count / 2 : bins.first);
    }
}

void colourer::write_levels(const float* power, rows target) {
    const half_plane plane = workers_.plane();
    workers_.for_each(plane.height, [&](size_t y, unsigned worker) {
        float* levels = workers_.line(worker, 0);
        workers_.floats().decibels(power + y * plane.columns, plane.columns, levels);
        workers_.floats().quantise(levels, plane.columns, low_, steps_per_unit_,
                                   &steps_[y * workers_.padded_columns()]);
    });
    write_steps(target);
}

void colourer::write_levels(column_pass& columns, rows target) {
    columns.run([&](const simd::spectrum_tile& tile) {
        workers_.frames().tile_to_steps(tile, {low_, steps_per_unit_}, steps_.data(), workers_.padded_columns());
    });
    write_steps(target);
}

void colourer::write_steps(rows target) const {
    const half_plane plane = workers_.plane();
    const size_t stride = workers_.padded_columns();
    workers_.for_each(rows_.size(), [&](size_t y, unsigned worker) {
        auto* scratch = workers_.line<uint8_t>(worker, 0);
        auto* centred = workers_.line<uint8_t>(worker, 1);
        const auto highest = [&](auto source_of) {
            const uint8_t* result = &steps_[source_of(rows_[y].first) * stride];
            for (size_t row = rows_[y].first + 1; row < rows_[y].first + rows_[y].count; ++row) {
                keep_highest(result, &steps_[source_of(row) * stride], plane.columns, scratch);
                result = scratch;
            }
            return result;
        };
        vectorised([&] {
            plane.write_right(highest([&](size_t row) { return plane.right_source(row); }), centred);
            plane.write_left(highest([&](size_t row) { return plane.left_source(row); }), centred);
        });
        write_row(centred, scratch, &picked_[worker * picked_stride(pixel_count_)], target.row<std::uint32_t>(y));
    });
}

void colourer::write_phases(const float* bins, rows target) const {
    const half_plane& plane = workers_.plane();
    workers_.for_each(rows_.size(), [&](size_t y, unsigned worker) {
        const size_t row = rows_[y].first + rows_[y].count / 2;
        float* half = workers_.line(worker, 0);
        float* centred = workers_.line(worker, 1);
        phases_of(bins + 2 * plane.right_source(row) * plane.columns, plane.columns, half);
        plane.write_right(half, centred);
        phases_of(bins + 2 * plane.left_source(row) * plane.columns, plane.columns, half);
        conjugate(half, plane.columns);
        plane.write_left(half, centred);
        auto* steps = workers_.line<uint8_t>(worker, 0);
        workers_.floats().quantise(centred, plane.width, low_, steps_per_unit_, steps);
        write_row(steps, workers_.line<uint8_t>(worker, 1), &picked_[worker * picked_stride(pixel_count_)],
                  target.row<std::uint32_t>(y));
    });
}

void colourer::write_row(const uint8_t* steps, uint8_t* scratch, uint8_t* picked, std::uint32_t* pixels) const {
    // The highest of the bins from each one on is found in vectors, which leaves one look-up for a pixel.
    const uint8_t* highest = steps;
    for (size_t next = 1; next < common_count_; ++next) {
        vectorised([&] { keep_highest(highest, steps + next, workers_.plane().width - next, scratch); });
        highest = scratch;
    }
    workers_.frames().pick_bytes(highest, firsts_.data(), firsts_.size(), picked);
    for (const auto& [pixel, bins] : wider_)
        picked[pixel] = *std::max_element(steps + bins.first, steps + bins.first + bins.count);
    workers_.frames().look_up(picked, pixel_count_, palette_.data(), pixels);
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
