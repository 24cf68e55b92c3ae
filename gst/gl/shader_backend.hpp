#pragma once

#include "gst/gl/device.hpp"
#include "video/backend.hpp"

namespace kfft::gl {

/// The shader FFT as a video backend. It gives colours only, and its targets are RGBA textures (see texture_rows()).
///
/// Waiting for a fence waits until the GPU has read the frame, and no longer: the context orders all later use of the
/// target, and another context waits for the sync meta that mapped_texture leaves.
[[nodiscard]] std::shared_ptr<const detail::video::backend> make_shader_backend(std::shared_ptr<device>);

}  // namespace kfft::gl
