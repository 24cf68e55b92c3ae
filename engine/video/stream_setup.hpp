// What a video_stream is built from.
#pragma once

#include "video/readout.hpp"
#include "video/settings.hpp"

#include <kfft/video_stream.hpp>

namespace kfft::detail::video {

struct stream_setup {
    video::settings settings{};
    video_format format{};
    cuda_context context{};
    /// If not null, it serves instead of the backend that the settings name, and takes memory on its device.
    std::shared_ptr<const backend> given_backend{};
    /// Whether `automatic` may leave a device that fails for the CPU.
    bool may_fall_back = true;
};

/// A stream for those who bring a readout, and perhaps a backend with its own kind of memory, as the GL element does.
class custom_stream final : public video_stream {
public:
    custom_stream(const stream_setup& wanted, std::unique_ptr<readout> result) { configure(wanted, std::move(result)); }

    using video_stream::configure;
    using video_stream::send_rows;
};

}  // namespace kfft::detail::video
