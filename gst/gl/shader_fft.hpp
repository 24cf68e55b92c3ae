// Fourier transforms by fragment shaders. A complex number is the first two channels of a float texel.
#pragma once

#include "gst/gl/device.hpp"

#include <kfft/options.hpp>

#include <optional>

namespace kfft::gl {

enum class axis { rows, columns };

/// Transforms every row or every column of a plane of any size, in passes between two float textures.
class line_fft {
public:
    /// Checks the plan against the CPU's answer, and throws kfft::backend_error if the driver gets it wrong.
    line_fft(device&, axis, extent plane);

    /// The bytes of the textures that such a transform makes.
    [[nodiscard]] static double memory(axis, extent plane);

    /// Somewhere to draw the next input, so that it needs no texture of its own.
    [[nodiscard]] texture_id input() const { return work_[0].id(); }
    /// The plane starts at the first texel of the source and of the result, which is valid until the next input.
    texture_id run(texture_id source, direction way) { return run(source, way, lines_); }

private:
    struct pass {
        int radix;
        program shader;
    };
    /// For a length with a large prime factor, which becomes a convolution.
    struct bluestein {
        program shader;
        std::array<texture, 3> factors;
    };

    texture_id run(texture_id source, direction, int lines);
    texture_id run_passes(texture_id source, direction, int lines, float scale);
    [[nodiscard]] texture_id other_than(texture_id used) const { return work_[used == work_[0].id()].id(); }
    [[nodiscard]] extent area(int points, int lines) const;
    [[nodiscard]] texture make_work_texture() const;
    void check_known_answer();

    device& gpu_;
    axis axis_;
    int points_;
    int lines_;
    /// The length of the passes.
    int padded_;
    std::array<texture, 2> work_;
    texture twiddles_;
    std::vector<pass> passes_;
    std::optional<bluestein> bluestein_;
};

/// The 2D transform: the rows, and then the columns. The inverse divides by the count of elements.
class plane_fft {
public:
    plane_fft(device& gpu, extent plane) : rows_(gpu, axis::rows, plane), columns_(gpu, axis::columns, plane) {}

    [[nodiscard]] texture_id input() const { return rows_.input(); }
    texture_id run(texture_id source, direction way) { return columns_.run(rows_.run(source, way), way); }

private:
    line_fft rows_;
    line_fft columns_;
};

}  // namespace kfft::gl
