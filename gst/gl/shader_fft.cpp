#include "gst/gl/shader_fft.hpp"

#include "fft/errors.hpp"
#include "fft/roots.hpp"
#include "kernels/glsl/shaders.hpp"

#include <kfft/engine.hpp>

#include <random>

namespace kfft::gl {
namespace {

using complex = std::complex<float>;
using wide = std::complex<double>;

/// A pass of radix r reads 2r - 1 texels. From about here on, that is more than all of a convolution's passes read.
constexpr int largest_radix = 43;

/// Fours, and then primes in rising order.
std::vector<int> radices_of(int points) {
    std::vector<int> radices;
    for (; points % 4 == 0; points /= 4)
        radices.push_back(4);
    for (int prime = 2; points > 1; ++prime)
        for (; points % prime == 0; points /= prime)
            radices.push_back(prime);
    return radices;
}

bool has_factor_above(int points, int limit) {
    const std::vector<int> radices = radices_of(points);
    return !radices.empty() && radices.back() > limit;
}

/// Never past the next power of two, so it fits wherever the line itself does.
int padded_length(int points) {
    if (has_factor_above(points, largest_radix))
        while (has_factor_above(points, 5))
            ++points;
    return points;
}

int points_of(axis along, extent plane) {
    return along == axis::rows ? plane.width : plane.height;
}

int lines_of(axis along, extent plane) {
    return along == axis::rows ? plane.height : plane.width;
}

std::vector<complex> twiddles_of(int points) {
    const detail::unit_roots roots(points);
    std::vector<complex> twiddles(points);
    for (int i = 0; i < points; ++i)
        twiddles[i] = complex(roots[i]);
    return twiddles;
}

/// The factors for each stage of chirp.frag.
///
/// Bluestein's convolution has 2 × padded points, which may be more than a texture's side. But the upper half of its
/// input is zero and that of its output unused, so its even and its odd bins are two transforms of `padded` points,
/// the second of a line turned by half a bin. They run side by side, in the two halves of each texel.
std::array<std::vector<std::array<complex, 2>>, 3> chirp_factors(std::size_t points, std::size_t padded) {
    const detail::unit_roots chirps(2 * points);
    const detail::unit_roots half_bins(2 * padded);
    std::vector<wide> filter(2 * padded);
    for (std::size_t i = 0; i < points; ++i)
        filter[i] = filter[(2 * padded - i) % (2 * padded)] = wide(std::conj(chirps[i * i]));
    engine<wide>().transform_1d(std::span(filter));

    std::array<std::vector<std::array<complex, 2>>, 3> factors;
    const double scale = 1.0 / static_cast<double>(filter.size());
    for (std::size_t i = 0; i < padded; ++i) {
        const auto chirp = chirps[i * i];
        factors[0].push_back({complex(chirp), complex(chirp * half_bins[i])});
        factors[1].push_back({complex(filter[2 * i] * scale), complex(filter[2 * i + 1] * scale)});
        factors[2].push_back({complex(chirp), complex(chirp * std::conj(half_bins[i]))});
    }
    return factors;
}

float turn_of(direction way) {
    return way == direction::forward ? 1.0F : -1.0F;
}

}  // namespace

line_fft::line_fft(device& gpu, axis along, extent plane)
    : gpu_(gpu), axis_(along), points_(points_of(along, plane)), lines_(lines_of(along, plane)),
      padded_(padded_length(points_)), work_{make_work_texture(), make_work_texture()},
      twiddles_(gpu, texel::two_floats, twiddles_of(padded_)) {
    const bool convolves = padded_ != points_;
    for (const int radix : radices_of(padded_))
        passes_.push_back({radix, gpu.compile({shaders::stockham}, {{"RADIX", radix}, {"PAIRED", convolves}})});
    if (convolves) {
        const auto factors = chirp_factors(points_, padded_);
        const auto table = [&](int stage) { return texture(gpu, texel::four_floats, factors[stage]); };
        bluestein_.emplace(bluestein{gpu.compile({shaders::chirp}), {table(0), table(1), table(2)}});
    }
    check_known_answer();
}

double line_fft::memory(axis along, extent plane) {
    const int points = points_of(along, plane);
    const int padded = padded_length(points);
    return 2.0 * padded * lines_of(along, plane) * (padded != points ? 2 : 1) * sizeof(complex);
}

texture line_fft::make_work_texture() const {
    return {gpu_, padded_ != points_ ? texel::four_floats : texel::two_floats, area(padded_, lines_)};
}

extent line_fft::area(int points, int lines) const {
    return axis_ == axis::rows ? extent{points, lines} : extent{lines, points};
}

texture_id line_fft::run_passes(texture_id source, direction way, int lines, float scale) {
    int stride = padded_;
    for (const pass& each : passes_) {
        stride /= each.radix;
        const texture_id target = other_than(source);
        gpu_.draw(each.shader, target, area(padded_, lines),
                  {{"source", source},
                   {"twiddles", twiddles_.id()},
                   {"direction", area(1, 0)},
                   {"points", padded_},
                   {"stride", stride},
                   {"turn", turn_of(way)},
                   {"scale", stride == 1 ? scale : 1.0F}});
        source = target;
    }
    return source;
}

texture_id line_fft::run(texture_id source, direction way, int lines) {
    const float scale = way == direction::forward ? 1.0F : 1.0F / static_cast<float>(points_);
    if (!bluestein_)
        return run_passes(source, way, lines, scale);

    const auto multiply = [&](int stage, texture_id from, int points_in, int points_out) {
        gpu_.draw(bluestein_->shader, other_than(from), area(points_out, lines),
                  {{"source", from},
                   {"factors", bluestein_->factors[stage].id()},
                   {"direction", area(1, 0)},
                   {"points", points_in},
                   {"stage", stage},
                   {"turn", turn_of(way)},
                   {"scale", scale}});
        return other_than(from);
    };
    const texture_id bins = run_passes(multiply(0, source, points_, padded_), direction::forward, lines, 1);
    const texture_id convolved = run_passes(multiply(1, bins, padded_, padded_), direction::inverse, lines, 1);
    return multiply(2, convolved, padded_, points_);
}

void line_fft::check_known_answer() {
    std::minstd_rand random;
    std::uniform_real_distribution<float> noise(-1, 1);
    std::vector<complex> line(points_);
    for (complex& value : line)
        value = {noise(random), noise(random)};
    const texture source(gpu_, texel::two_floats, area(points_, 1), line.data());
    const std::vector<float> found = gpu_.read(run(source.id(), direction::forward, 1), area(points_, 1));

    engine<complex>().transform_1d(std::span(line));
    double wrong = 0;
    double whole = 0;
    for (std::size_t i = 0; i < line.size(); ++i) {
        wrong += std::norm(complex(found[4 * i], found[4 * i + 1]) - line[i]);
        whole += std::norm(line[i]);
    }
    // Far above the rounding of floats, and below that of halves.
    constexpr double tolerance = 2e-5;
    if (!(wrong <= tolerance * tolerance * whole))
        throw detail::backend_failure(gpu_.name() + " gave a wrong answer for a transform of " +
                                      std::to_string(points_) + " points; use kfftspectrum instead");
}

}  // namespace kfft::gl
