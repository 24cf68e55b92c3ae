#include "video/cpu/colourer.hpp"

#include "common/float_lanes.hpp"
#include "video/cpu/present.hpp"

#include <utility>

namespace kfft::detail::video {
namespace {

using std::size_t;
using std::uint8_t;

/// Keeps what each worker writes on a cache line of its own.
constexpr size_t spacing = 16;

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

colourer::colourer(const workers& team, const colouring& how)
    : workers_(team), phase_(how.phase), low_(how.low), steps_per_unit_(255 / (how.high - how.low)),
      rows_(how.rows.begin(), how.rows.end()), pixel_count_(how.columns.size()),
      steps_(phase_ ? 0 : team.plane().height * team.padded_columns()),
      picked_(team.count() * picked_stride(pixel_count_)), next_pairs_(team.count() * spacing) {
    for (size_t step = 0; step < how.palette.size(); ++step) {
        palette_.pixels[step] = how.palette[step];
        palette_.halves[0][step] = static_cast<std::uint16_t>(how.palette[step]);
        palette_.halves[1][step] = static_cast<std::uint16_t>(how.palette[step] >> 16);
    }
    if (!phase_ && !how.columns.empty())
        common_count_ = std::ranges::min(how.columns, {}, &bin_range::count).count;
    for (size_t pixel = 0; pixel < pixel_count_; ++pixel) {
        const bin_range bins = how.columns[pixel];
        if (!phase_ && bins.count != common_count_)
            wider_.emplace_back(pixel, bins);
        add_pick(firsts_, phase_ ? bins.first + bins.count / 2 : bins.first);
    }
}

void colourer::take_levels(const float* power) {
    const half_plane plane = workers_.plane();
    workers_.for_each(plane.height, [&](size_t y, unsigned worker) {
        float* levels = workers_.line(worker, 0);
        workers_.floats().decibels(power + y * plane.columns, plane.columns, levels);
        workers_.floats().quantise(levels, plane.columns, low_, steps_per_unit_,
                                   &steps_[y * workers_.padded_columns()]);
    });
}

void colourer::take_levels(column_pass& columns) {
    columns.run([&](const simd::spectrum_tile& tile) {
        workers_.frames().tile_to_steps(tile, {low_, steps_per_unit_}, steps_.data(), workers_.padded_columns());
    });
}

void colourer::write(rows target) const {
    workers_.for_each(rows_.size(),
                      [&](size_t y, unsigned worker) { write_row(y, worker, target.row<std::uint32_t>(y)); });
}

void colourer::write(const page& around, const std::function<void(const stripe&)>& complete) {
    const size_t stride = cpu::skewed<std::uint32_t>(2 * around.width);
    if (page_width_ != around.width)
        stripes_ = cpu::aligned_buffer<std::uint32_t>(workers_.count() * stride);
    page_width_ = around.width;
    std::ranges::fill(next_pairs_, SIZE_MAX);
    workers_.for_each(cpu::divide_up(around.height, 2), [&](size_t pair, unsigned worker) {
        const stripe part{&stripes_[worker * stride], around.width, 2 * pair,
                          std::min<size_t>(2, around.height - 2 * pair),
                          std::exchange(next_pairs_[worker * spacing], pair + 1) == pair};
        for (size_t y = part.first_row; y < part.first_row + part.row_count; ++y)
            if (y >= around.top && y - around.top < rows_.size())
                write_row(y - around.top, worker, part.row(y) + around.left);
        complete(part);
    });
}

const uint8_t* colourer::level_steps(bin_range rows, unsigned worker) const {
    const half_plane plane = workers_.plane();
    const size_t stride = workers_.padded_columns();
    auto* scratch = workers_.line<uint8_t>(worker, 0);
    auto* centred = workers_.line<uint8_t>(worker, 1);
    const auto highest = [&](auto source_of) {
        const uint8_t* result = &steps_[source_of(rows.first) * stride];
        for (size_t row = rows.first + 1; row < rows.first + rows.count; ++row) {
            keep_highest(result, &steps_[source_of(row) * stride], plane.columns, scratch);
            result = scratch;
        }
        return result;
    };
    // One half of the rows is read backwards, which the CPU does not foresee.
    if (const size_t ahead = rows.first + 2 * rows.count + 1; ahead < plane.height)
        for (const size_t source : {plane.right_source(ahead), plane.left_source(ahead)})
            cpu::prefetch(&steps_[source * stride], plane.columns);
    vectorised([&] {
        plane.write_right(highest([&](size_t row) { return plane.right_source(row); }), centred);
        plane.write_left(highest([&](size_t row) { return plane.left_source(row); }), centred);
    });
    return centred;
}

const uint8_t* colourer::phase_steps(bin_range rows, unsigned worker) const {
    const half_plane& plane = workers_.plane();
    const size_t row = rows.first + rows.count / 2;
    float* half = workers_.line(worker, 1);
    float* centred = workers_.line(worker, 0);
    phases_of(bins_ + 2 * plane.right_source(row) * plane.columns, plane.columns, half);
    plane.write_right(half, centred);
    phases_of(bins_ + 2 * plane.left_source(row) * plane.columns, plane.columns, half);
    conjugate(half, plane.columns);
    plane.write_left(half, centred);
    auto* steps = workers_.line<uint8_t>(worker, 1);
    workers_.floats().quantise(centred, plane.width, low_, steps_per_unit_, steps);
    return steps;
}

void colourer::write_row(size_t y, unsigned worker, std::uint32_t* pixels) const {
    const uint8_t* steps = phase_ ? phase_steps(rows_[y], worker) : level_steps(rows_[y], worker);
    auto* scratch = workers_.line<uint8_t>(worker, 0);
    uint8_t* picked = &picked_[worker * picked_stride(pixel_count_)];
    // The highest of the bins from each one on is found in vectors, which leaves one look-up for a pixel.
    const uint8_t* highest = steps;
    for (size_t next = 1; next < common_count_; ++next) {
        vectorised([&] { keep_highest(highest, steps + next, workers_.plane().width - next, scratch); });
        highest = scratch;
    }
    workers_.frames().pick_bytes(highest, firsts_.data(), firsts_.size(), picked);
    for (const auto& [pixel, bins] : wider_)
        picked[pixel] = *std::max_element(steps + bins.first, steps + bins.first + bins.count);
    workers_.frames().look_up(picked, pixel_count_, palette_, pixels);
}

}  // namespace kfft::detail::video
