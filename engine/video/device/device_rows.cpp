#include "video/device/device_rows.hpp"

#include <kfft/error.hpp>

#include <algorithm>
#include <limits>

namespace kfft::detail::video {
namespace {

/// As drivers align their buffers, which is more than any load needs.
constexpr std::size_t buffer_alignment = 256;

/// From the start of the lowest row in memory to the start of the highest.
std::size_t spread_of(std::ptrdiff_t stride, std::size_t row_count) {
    return static_cast<std::size_t>(std::abs(stride)) * (row_count - 1);
}

/// From the start of the lowest row in memory to the start of the top one.
std::size_t top_offset(std::ptrdiff_t stride, std::size_t row_count) {
    return stride < 0 ? spread_of(stride, row_count) : 0;
}

device_rows wrap(timeline& time, const rows& theirs, std::size_t row_count) {
    const std::uintptr_t lowest = theirs.first - top_offset(theirs.stride, row_count);
    const bool addressed = time.owner().limits().has_addresses;
    const std::uintptr_t base = addressed ? lowest - lowest % buffer_alignment : 0;
    // The kernels index with 32 bits.
    if (lowest - base + spread_of(theirs.stride, row_count + 1) > std::numeric_limits<std::uint32_t>::max()) {
        time.settle();
        throw backend_error(time.owner().description() +
                            ": a picture's rows must lie within 4 GiB; use a smaller stride or another backend");
    }
    return {gpu::buffer(addressed ? base : theirs.object), theirs.first - base, theirs.stride};
}

}  // namespace

row_place device_rows::place(std::size_t value_bytes) const {
    return {static_cast<unsigned>(first / value_bytes),
            static_cast<unsigned>(stride / static_cast<std::ptrdiff_t>(value_bytes))};
}

device_rows borrow_rows(timeline& time, const rows& theirs, std::size_t row_count) {
    time.work()->kernels_await_foreign_work();
    return wrap(time, theirs, row_count);
}

gpu::location locate(timeline& time, const rows& side, std::size_t row_count, device_rows& borrowed) {
    if (side.memory == memory_kind::host)
        return gpu::location::on_host(side.row<void>(0), side.stride);
    borrowed = borrow_rows(time, side, row_count);
    return {&borrowed.memory, borrowed.first, static_cast<std::size_t>(side.stride)};
}

pixel_source::pixel_source(timeline& time, const spectrum_setup& setup)
    : time_(time), format_(setup.format), staging_{staging_ring(time), staging_ring(time), staging_ring(time)} {
    job_.width = format_.width;
    job_.height = format_.height;
    job_.word_bytes = format_.word_bytes;
    job_.big_endian = format_.big_endian;
    job_.has_floats = format_.has_floats;
    job_.component_count = format_.component_count;
    for (unsigned c = 0; c < format_.components.size(); ++c) {
        const bool used = c < format_.component_count;
        const luma_component& from = format_.components[used ? c : 0];
        job_.components[c] = {{}, from.step, from.shift, from.mask, used ? from.weight : 0};
    }
    job_.black = format_.black;
    job_.remove_mean = setup.remove_mean;
}

unsigned pixel_source::whole_pixel_bytes(const video_format& format) {
    const unsigned step = format.components[0].step;
    const bool same_steps = std::ranges::all_of(std::span(format.components).first(format.component_count),
                                                [&](const luma_component& each) { return each.step == step; });
    const bool planar_colour = format.component_count > 1 && step == format.word_bytes && step < 4;
    const bool one_word = (step == 1 || step == 2 || step == 4) && format.word_bytes <= step;
    return same_steps && one_word && !planar_colour && (format.word_bytes == 1 || !format.big_endian) ? step : 0;
}

device_pixels pixel_source::take(const source_frame& frame) {
    device_pixels pixels{job_};
    if (frame[0].memory == memory_kind::host) {
        upload(frame, pixels);
    } else {
        pixels.components[0] = borrow_rows(time_, frame[0], format_.height);
        for (unsigned c = 1; c < format_.component_count; ++c)
            pixels.components[c] = wrap(time_, frame[c], format_.height);
    }
    for (unsigned c = 0; c < pixels.components.size(); ++c) {
        if (c >= format_.component_count)
            pixels.components[c] = pixels.components[0];
        pixels.job.components[c].rows = pixels.components[c].place(1);
    }
    pixels.job.whole_pixels = has_whole_pixels(pixels);
    return pixels;
}

/// The components of a packed pixel share a plane, which then travels once.
void pixel_source::upload(const source_frame& frame, device_pixels& pixels) {
    const std::size_t height = format_.height;
    std::array<unsigned, 3> order{0, 1, 2};
    std::ranges::sort(order, {}, [&](unsigned c) { return std::pair(c >= format_.component_count, frame[c].first); });

    std::span<const unsigned> rest = std::span(order).first(format_.component_count);
    for (staging_ring* ring = staging_.data(); !rest.empty(); ++ring) {
        const rows& plane = frame[rest.front()];
        std::size_t count = 0;
        std::size_t row_bytes = 0;
        for (; count < rest.size(); ++count) {
            const rows& stored = frame[rest[count]];
            const std::size_t step = format_.components[rest[count]].step;
            const std::size_t in_pixel = stored.first - plane.first;
            if (count > 0 && (in_pixel >= step || stored.stride != plane.stride))
                break;
            row_bytes = std::max(row_bytes, in_pixel + (format_.width - 1) * step + format_.word_bytes);
        }
        const std::size_t bytes = spread_of(plane.stride, height) + row_bytes;
        const gpu::buffer& memory = ring->take(bytes);
        time_.work()->upload(
            {gpu::location::on_host(plane.row<void>(plane.stride < 0 ? height - 1 : 0)), {&memory}, bytes});
        for (const unsigned c : rest.first(count))
            pixels.components[c] = {gpu::buffer(memory.handle()),
                                    top_offset(plane.stride, height) + frame[c].first - plane.first, plane.stride};
        rest = rest.subspan(count);
    }
}

bool pixel_source::has_whole_pixels(const device_pixels& pixels) const {
    const std::size_t bytes = whole_pixel_bytes(format_);
    if (bytes == 0)
        return false;
    device_rows whole = pixels.components[0];
    whole.first -= whole.first % bytes;
    return whole.is_aligned(2 * bytes) && std::ranges::all_of(pixels.components, [&](const device_rows& each) {
               return each.memory.handle() == whole.memory.handle() && each.stride == whole.stride &&
                      each.first >= whole.first && each.first + format_.word_bytes <= whole.first + bytes;
           });
}

}  // namespace kfft::detail::video
