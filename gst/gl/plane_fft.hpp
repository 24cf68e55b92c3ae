#pragma once

#include "gst/gl/line_fft.hpp"

#include <kfft/options.hpp>

namespace kfft::gl {

/// The 2D transform of a texture whose first two channels are a complex number. The inverse divides by the count of
/// elements.
class plane_fft {
public:
    plane_fft(device&, extent plane);

    /// Somewhere to draw the next input, so that it needs no texture of its own.
    [[nodiscard]] texture_id input() const { return plane_.id(); }
    /// The result is valid until the next input.
    texture_id run(texture_id source, direction);

private:
    extent size_;
    texture plane_;
    line_fft rows_;
    line_fft columns_;
};

}  // namespace kfft::gl
