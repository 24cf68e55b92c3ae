// Brings a caller's rows, wherever they lie, within the reach of kernels.
#pragma once

#include "video/device/timeline.hpp"
#include "video/device/video_kernels.hpp"

#include <cstdlib>

namespace kfft::detail::video {

/// Rows in a buffer that is borrowed.
struct device_rows {
    gpu::buffer memory{0};
    /// The top row's offset in bytes.
    std::size_t first = 0;
    std::ptrdiff_t stride = 0;

    /// Counted in values of that size, which must divide both.
    [[nodiscard]] row_place place(std::size_t value_bytes) const;
    [[nodiscard]] bool is_aligned(std::size_t bytes) const { return (first | stride) % bytes == 0; }
};

/// Wraps rows that are on the device already, and has later kernels wait for whoever else may be using them.
[[nodiscard]] device_rows borrow_rows(timeline&, const rows& theirs, std::size_t row_count);

/// One side of a copy. `borrowed` holds the buffer that the result may point to.
[[nodiscard]] gpu::location locate(timeline&, const rows& side, std::size_t row_count, device_rows& borrowed);

/// A frame's stored pixels on the device, with the job that tells a kernel how to read them.
struct device_pixels {
    pixel_job job{};
    std::array<device_rows, 3> components{};
};

/// Takes frames of one format in. Those in the host go up as they are stored, with the padding of their rows.
class pixel_source {
public:
    pixel_source(timeline& time, const spectrum_setup& setup);

    /// The step, if a pixel with all its components could be read as one little-endian word; else 0.
    [[nodiscard]] static unsigned whole_pixel_bytes(const video_format&);

    [[nodiscard]] device_pixels take(const source_frame& frame);

private:
    void upload(const source_frame& frame, device_pixels& pixels);
    [[nodiscard]] bool has_whole_pixels(const device_pixels& pixels) const;

    timeline& time_;
    video_format format_;
    pixel_job job_{};
    /// One for each plane.
    std::array<staging_ring, 3> staging_;
};

/// Takes results out: straight into a target on the device, or through a buffer to one in the host.
class result_sink {
public:
    explicit result_sink(timeline& time) : time_(time), staging_(time) {}

    void reserve(std::size_t bytes) { staging_.reserve(bytes); }

    /// `enqueue` is given the device_rows that its kernels must fill.
    template <class Enqueue>
    void write(const rows& target, std::size_t row_bytes, std::size_t row_count, Enqueue enqueue) {
        if (target.memory == memory_kind::device)
            return enqueue(borrow_rows(time_, target, row_count));
        // Rows come back in the order of their addresses, so for a negative stride they are written bottom up.
        const bool upwards = target.stride < 0;
        const gpu::buffer& memory = staging_.take(row_bytes * row_count);
        const auto stride = static_cast<std::ptrdiff_t>(row_bytes);
        enqueue(device_rows{gpu::buffer(memory.handle()), upwards ? (row_count - 1) * row_bytes : 0,
                            upwards ? -stride : stride});
        time_.work()->download(
            {{&memory},
             gpu::location::on_host(target.row<void>(upwards ? row_count - 1 : 0), std::abs(target.stride)),
             row_bytes,
             row_count});
    }

private:
    timeline& time_;
    staging_ring staging_;
};

}  // namespace kfft::detail::video
