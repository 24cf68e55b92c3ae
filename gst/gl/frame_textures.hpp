// Gives luma.glsl a video frame, whether that is on the GPU already or in the host's memory.
#pragma once

#include "gst/gl/device.hpp"
#include "video/memory.hpp"

namespace kfft::gl {

/// A component whose word starts `offset` bytes into each texel. A texture has no stride, so that field holds the
/// bits of one of its channels: 8, 10 or 16.
[[nodiscard]] inline detail::video::rows texture_rows(texture_id texture, unsigned offset = 0, int channel_bits = 8) {
    return {detail::video::memory_kind::device, offset, channel_bits, texture.name};
}

class frame_textures {
public:
    frame_textures(const device& gpu, const video_format& format) : gpu_(gpu), format_(format) {}

    /// The GLSL that reads such frames.
    [[nodiscard]] std::string reader() const;
    /// Its uniforms. A frame in the host's memory is uploaded first, and is not read after the call.
    [[nodiscard]] std::vector<uniform> bind(const detail::video::source_frame&);

private:
    [[nodiscard]] std::vector<uniform> uniforms_of(const video_format&, const detail::video::source_frame&) const;
    [[nodiscard]] std::vector<uniform> upload_packed(const detail::video::source_frame&);
    [[nodiscard]] std::vector<uniform> upload_planes(const detail::video::source_frame&);

    const device& gpu_;
    video_format format_;
    /// Made for the first frame that is uploaded.
    std::vector<texture> planes_;
    std::vector<std::uint8_t> staging_;
};

}  // namespace kfft::gl
