#include "examples/ocean/sea.hpp"

#include "examples/ocean/shaders.hpp"

#include <gst/gl/gstglfuncs.h>

#include <algorithm>
#include <numbers>
#include <random>

namespace ocean {
namespace {

using std::numbers::pi;

constexpr double gravity = 9.81;
/// The way that the wind blows, in radians from the x axis: toward the camera and a little across.
constexpr double downwind = -2.0;
constexpr gl::extent grid{points, points};

/// The variance of height per radian a second and per radian of heading: the JONSWAP spectrum, spread about the wind.
double variance_density(double frequency, double heading, double wind) {
    const double ratio = frequency / (gravity / wind);
    const double peak_width = ratio < 1 ? 0.07 : 0.09;
    const double peak = std::pow(2.0, std::exp(-std::pow((ratio - 1) / peak_width, 2) / 2));
    const double power =
        0.0095 * gravity * gravity * std::pow(frequency, -5) * std::exp(-1.25 / std::pow(ratio, 4)) * peak;
    // The longest waves keep closest to the wind.
    const double focus = std::clamp(10 / ratio, 2.0, 10.0);
    const double whole_turn = 2 * std::sqrt(pi) * std::tgamma(focus + 0.5) / std::tgamma(focus + 1);
    return power * std::pow(std::abs(std::cos((heading - downwind) / 2)), 2 * focus) / whole_turn;
}

}  // namespace

std::vector<wave> waves_of(const tile& band, double wind) {
    std::mt19937 random(static_cast<unsigned>(band.metres));
    std::normal_distribution<float> normal;
    const double step = 2 * pi / band.metres;
    const auto wave_number = [step](int bin) { return step * (bin < points / 2 ? bin : bin - points); };

    std::vector<wave> waves(grid.area());
    for (int bin = 0; bin < points * points; ++bin) {
        const std::complex<double> vector(wave_number(bin % points), wave_number(bin / points));
        const double k = std::abs(vector);
        if (k <= band.lowest || k > band.highest)
            continue;
        const double frequency = std::sqrt(gravity * k);
        const double group_speed = frequency / (2 * k);
        const double variance = variance_density(frequency, std::arg(vector), wind) * group_speed / k * step * step;
        const std::complex<float> chance{normal(random), normal(random)};
        waves[bin] = {chance * static_cast<float>(std::sqrt(variance) / 2),
                      static_cast<float>(std::round(frequency * repeat_time / (2 * pi)))};
    }
    return waves;
}

sea::sea(gl::device& gpu, double wind)
    : gpu_(gpu), advance_(gpu.compile({shaders::advance}, {{"POINTS", points}})),
      sharpen_(gpu.compile({shaders::sharpen}, {{"POINTS", points}})),
      water_(gpu.compile({shaders::sky, shaders::water}, {{"POINTS", points}})) {
    double variance = 0;
    for (const tile& band : tiles) {
        const std::vector<wave> waves = waves_of(band, wind);
        for (const wave& each : waves)
            variance += 2 * std::norm(each.amplitude);
        waves_.emplace_back(gpu, gl::texel::four_floats, grid, waves.data());
        surfaces_.emplace_back(gpu, gl::texel::four_halves, grid);
    }
    wave_height_ = 4 * std::sqrt(variance);
    while (transforms_.size() < 3)
        transforms_.emplace_back(gpu, grid);
}

gl::texture_id sea::transform(std::size_t tile, double seconds, int fields) {
    gl::plane_fft& fft = transforms_[fields];
    gpu_.draw(advance_, fft.input(), grid,
              {{"waves", waves_[tile].id()},
               {"moment", static_cast<float>(std::fmod(seconds / repeat_time, 1))},
               {"wave_step", static_cast<float>(2 * pi / tiles[tile].metres)},
               {"fields", fields}});
    return fft.run(fft.input(), kfft::direction::inverse);
}

void sea::make_surface(std::size_t tile, double seconds) {
    gpu_.draw(sharpen_, surfaces_[tile].id(), grid,
              {{"heights", heights(tile, seconds)},
               {"slopes", transform(tile, seconds, 1)},
               {"shifts", transform(tile, seconds, 2)},
               {"points_per_metre", static_cast<float>(points / tiles[tile].metres)}});
    const GstGLFuncs& calls = gpu_.calls();
    calls.BindTexture(GL_TEXTURE_2D, surfaces_[tile].id().name);
    calls.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    calls.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
    calls.GenerateMipmap(GL_TEXTURE_2D);
    calls.BindTexture(GL_TEXTURE_2D, 0);
}

void sea::paint(double seconds, gl::texture_id picture, gl::extent size) {
    std::array<float, 4> tile_sizes{};
    for (std::size_t tile = 0; tile < tiles.size(); ++tile) {
        make_surface(tile, seconds);
        tile_sizes[tile] = static_cast<float>(tiles[tile].metres);
    }
    gpu_.draw(water_, picture, size,
              {{"swell", surfaces_[0].id()},
               {"chop", surfaces_[1].id()},
               {"ripples", surfaces_[2].id()},
               {"tile_sizes", tile_sizes},
               {"wave_height", static_cast<float>(wave_height_)},
               {"picture_size", size}});
}

}  // namespace ocean
