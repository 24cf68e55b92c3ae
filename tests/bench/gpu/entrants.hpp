// The pieces of work that the GPU races time. Each is checked against the CPU before it is timed.
#pragma once

#include "fft/device/device.hpp"

#include <kfft/media.hpp>
#include <kfft/options.hpp>

#include <functional>
#include <span>
#include <vector>

namespace kfft::bench {

/// Does one video frame's work that many times over, and returns when the device has finished.
using entrant = std::function<void(std::size_t times)>;

/// A frame of noise, and what the CPU makes of it.
struct test_frame {
    test_frame(std::size_t width, std::size_t height);

    /// These throw, with `who` in the message, for another answer than the CPU's.
    void require_decibels(const std::string& who, std::span<const float> found) const;
    void require_bins(const std::string& who, std::span<const float> found) const;

    /// GRAY8, which is also the plane of NV12 that is read.
    video_format format;
    std::vector<std::uint8_t> pixels;
    std::vector<float> samples;
    std::vector<float> decibels;
    /// The bare transform of `samples`, as pairs.
    std::vector<float> bins;
};

template <class Value>
std::vector<Value> read_back(detail::gpu::device& device, const detail::gpu::buffer& from, std::size_t count) {
    std::vector<Value> values(count);
    const auto work = device.make_queue();
    work->download({{&from}, detail::gpu::location::on_host(values.data()), count * sizeof(Value)});
    work->finish();
    return values;
}

// Each throws backend_error if it cannot run here. "Resident" data stays on the device.
[[nodiscard]] entrant resident_decibels(backend_kind, const test_frame&);
[[nodiscard]] entrant resident_picture(backend_kind, const test_frame&);
/// Empty on a device that is a CPU.
[[nodiscard]] entrant resident_transform(backend_kind, const test_frame&);
[[nodiscard]] entrant host_to_host(backend_kind, const test_frame&);
[[nodiscard]] entrant pinned_readback(backend_kind, const test_frame&);
/// The glue is a window kernel before the transform and a decibel kernel after it.
[[nodiscard]] entrant cufft(const test_frame&, bool with_glue);

}  // namespace kfft::bench
