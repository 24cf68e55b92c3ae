// A wind sea: a spectrum of waves, advanced in time and turned into a surface by the inverse shader FFT.
#pragma once

#include "gst/gl/plane_fft.hpp"

#include <complex>

namespace ocean {

namespace gl = kfft::gl;

/// Along each side of a tile.
inline constexpr int points = 256;
/// Every wave makes a whole number of cycles in this many seconds, so that time keeps its precision for ever.
inline constexpr double repeat_time = 240;

/// A square of water that repeats, with the waves of one band of wave numbers, in radians a metre.
struct tile {
    double metres;
    double lowest;
    double highest;
};

/// Three sizes with no common measure hide the repeats, and reach from swell to ripples.
inline constexpr std::array<tile, 3> tiles{{{431, 0, 0.55}, {67, 0.55, 3.6}, {10.3, 3.6, 60}}};

/// One texel of advance.frag's table.
struct wave {
    /// In metres.
    std::complex<float> amplitude;
    float cycles = 0;
    float unused = 0;
};

/// Seeded waves in the order of a transform's bins, for a wind in metres a second.
[[nodiscard]] std::vector<wave> waves_of(const tile&, double wind);

/// Lives inside gl::device::run().
class sea {
public:
    sea(gl::device&, double wind);

    /// A tile's heights in metres, in the first channel. Valid until the next call.
    gl::texture_id heights(std::size_t tile, double seconds) { return transform(tile, seconds, 0); }
    void paint(double seconds, gl::texture_id picture, gl::extent size);

private:
    gl::texture_id transform(std::size_t tile, double seconds, int fields);
    void make_surface(std::size_t tile, double seconds);

    gl::device& gpu_;
    double wave_height_ = 0;
    /// One for each pair of fields, since a result stays in its transform's textures.
    std::vector<gl::plane_fft> transforms_;
    /// One of each for each tile.
    std::vector<gl::texture> waves_;
    std::vector<gl::texture> surfaces_;
    gl::program advance_;
    gl::program sharpen_;
    gl::program water_;
};

}  // namespace ocean
