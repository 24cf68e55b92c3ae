#pragma once

#include "options/parts.hpp"
#include "video/backend.hpp"

#include <kfft/video_stream.hpp>

namespace kfft::detail::video {

/// `automatic` leaves frames with fewer pixels on the CPU. A core takes 1 to 3 ns a pixel, and a round trip to a device
/// some 100 µs however small the frame.
inline constexpr std::size_t least_pixels_for_device = std::size_t{256} * 256;

struct chosen_backend {
    std::shared_ptr<const backend> opened;
    /// Whether it takes memory on its device.
    bool takes_device_memory = false;
};

/// Opens the named backend, or for `automatic` the CPU. Throws backend_error if it cannot run.
[[nodiscard]] std::shared_ptr<const backend> open_backend(const backend_part& wanted);

/// Opens the backend that suits frames of that many pixels, and logs why. Throws backend_error if it cannot run.
[[nodiscard]] chosen_backend choose_backend(const backend_part& wanted, std::size_t pixels, const cuda_context&);

}  // namespace kfft::detail::video
