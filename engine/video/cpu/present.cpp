#include "video/cpu/present.hpp"

#include "common/float_lanes.hpp"

#include <cmath>
#include <numbers>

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
      steps_(phase_ ? 0 : team.plane().size()) {
    if (!phase_ && !how.columns.empty())
        common_count_ = std::ranges::min(how.columns, {}, &bin_range::count).count;
    for (const bin_range bins : how.columns) {
        if (!phase_ && bins.count != common_count_)
            wider_.emplace_back(firsts_.size(), bins);
        firsts_.push_back(phase_ ? bins.first + bins.count / 2 : bins.first);
    }
}

void colourer::write_levels(const float* power, rows target) {
    const half_plane plane = workers_.plane();
    workers_.for_each(plane.height, [&](size_t y, unsigned worker) {
        float* levels = workers_.line(worker, 0);
        workers_.floats().decibels(power + y * plane.columns, plane.columns, levels);
        workers_.floats().quantise(levels, plane.columns, low_, steps_per_unit_, &steps_[y * plane.columns]);
    });
    workers_.for_each(rows_.size(), [&](size_t y, unsigned worker) {
        auto* scratch = workers_.line<uint8_t>(worker, 0);
        auto* centred = workers_.line<uint8_t>(worker, 1);
        const auto highest = [&](auto source_of) {
            const uint8_t* result = &steps_[source_of(rows_[y].first) * plane.columns];
            for (size_t row = rows_[y].first + 1; row < rows_[y].first + rows_[y].count; ++row) {
                keep_highest(result, &steps_[source_of(row) * plane.columns], plane.columns, scratch);
                result = scratch;
            }
            return result;
        };
        vectorised([&] {
            plane.write_right(highest([&](size_t row) { return plane.right_source(row); }), centred);
            plane.write_left(highest([&](size_t row) { return plane.left_source(row); }), centred);
        });
        write_row(centred, scratch, target.row<std::uint32_t>(y));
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
        write_row(steps, workers_.line<uint8_t>(worker, 1), target.row<std::uint32_t>(y));
    });
}

void colourer::write_row(const uint8_t* steps, uint8_t* scratch, std::uint32_t* pixels) const {
    // The highest of the bins from each one on is found in vectors, which leaves one look-up for a pixel.
    const uint8_t* highest = steps;
    for (size_t next = 1; next < common_count_; ++next) {
        keep_highest(highest, steps + next, workers_.plane().width - next, scratch);
        highest = scratch;
    }
    const std::uint32_t* palette = palette_.data();
    std::transform(firsts_.begin(), firsts_.end(), pixels,
                   [=](std::uint32_t first) { return palette[highest[first]]; });
    for (const auto& [pixel, bins] : wider_)
        pixels[pixel] = palette[*std::max_element(steps + bins.first, steps + bins.first + bins.count)];
}

averager::averager(half_plane plane, const bin_groups& groups)
    : plane_(plane), rings_(groups.rings.begin(), groups.rings.end()),
      divisors_(groups.divisors.begin(), groups.divisors.end()), sums_(divisors_.size()), row_(plane.columns) {}

void averager::write_means(const float* power, float* means) {
    std::fill(sums_.begin(), sums_.end(), 0.0);
    const size_t columns = plane_.columns;
    double* across = sums_.data();
    double* down = across + columns;
    double* rings = down + plane_.height / 2 + 1;
    double* row = row_.data();
    // The lower half mirrors the upper, so the rows above DC stand for two, but for an even height's first.
    for (size_t distance = 0; distance <= plane_.height / 2; ++distance) {
        const double weight = distance == 0 || 2 * distance == plane_.height ? 1 : 2;
        const float* right = power + (plane_.height - distance) % plane_.height * columns;
        const float* left = power + distance * columns;
        vectorised([&] {
            for (size_t x = 0; x < columns; ++x)
                row[x] = weight * (double{right[x]} + left[x]);
            row[0] = weight * right[0];
            if (plane_.width % 2 == 0)
                row[columns - 1] = weight * left[columns - 1];
            for (size_t x = 0; x < columns; ++x)
                across[x] += row[x];
        });
        const std::uint16_t* ring_of = &rings_[distance * columns];
        double row_sum = 0;
        for (size_t x = 0; x < columns; ++x) {
            rings[ring_of[x]] += row[x];
            row_sum += row[x];
        }
        down[distance] = row_sum;
    }
    for (size_t group = 0; group < sums_.size(); ++group)
        means[group] = static_cast<float>(sums_[group] / divisors_[group]);
}

}  // namespace kfft::detail::video
