#pragma once

#include "options/parts.hpp"
#include "video/backend.hpp"

#include <kfft/video_stream.hpp>

#include <vector>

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

/// Has `automatic` pass over the device of this description for the rest of the process, unless `device` names it.
void remember_failure(const backend_part& wanted, const std::string& description);

/// The backends that suit a stream, best first.
class backend_search {
public:
    /// A `given` backend serves instead of any that `wanted` names, and takes memory on its device.
    backend_search(backend_part wanted, const video_format&, cuda_context, std::shared_ptr<const backend> given);

    /// Opens one, and logs why. Throws backend_error if it cannot run.
    [[nodiscard]] chosen_backend next();
    /// For `automatic`, after a failure. Returns whether there is another to try.
    [[nodiscard]] bool give_up_on_last();

private:
    backend_part wanted_;
    cuda_context context_;
    std::shared_ptr<const backend> given_;
    /// Why no GPU is looked for, if none is.
    const char* why_no_gpu_ = nullptr;
    /// The descriptions of the GPUs so far.
    std::vector<std::string> tried_;
    enum class last_kind { other, listed_gpu, cpu } last_ = last_kind::other;
};

}  // namespace kfft::detail::video
