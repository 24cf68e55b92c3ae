#include "gst/gl/plane_fft.hpp"

#include "kernels/glsl/shaders.hpp"

namespace kfft::gl {

plane_fft::plane_fft(device& gpu, extent plane)
    : size_(plane), plane_(gpu, texel::two_floats, plane),
      rows_(gpu, axis::rows, plane.width, plane.height, std::string(shaders::from_plane)),
      columns_(gpu, axis::columns, plane.height, plane.width, std::string(shaders::from_plane)) {}

texture_id plane_fft::run(texture_id source, direction way) {
    // The inverse is the conjugate of the forward transform of the conjugate.
    const float turn = way == direction::forward ? 1 : -1;
    const auto transform = [&](line_fft& fft, texture_id from, extent along, int points, int lines) {
        const uniform input[] = {{"plane", from}, {"plane_direction", along}, {"last_line", lines - 1}, {"turn", turn}};
        fft.run(input);
        fft.write_plane(plane_.id(), lines, way == direction::forward ? 1 : 1 / static_cast<float>(points), turn);
    };
    transform(rows_, source, {1, 0}, size_.width, size_.height);
    transform(columns_, plane_.id(), {0, 1}, size_.height, size_.width);
    return plane_.id();
}

}  // namespace kfft::gl
