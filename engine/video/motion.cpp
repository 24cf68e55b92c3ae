#include "video/motion.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <optional>

namespace kfft::detail::video {
namespace {

constexpr double turn = 2 * std::numbers::pi;

/// In cycles per pixel. Finer detail is mostly noise and aliasing, whose phase says nothing about motion.
constexpr double weight_deviation = 0.12;
constexpr double highest_frequency = 0.25;

/// Unrelated frames have a peak somewhere too, which stays under this.
constexpr double least_confidence = 0.25;

constexpr int most_steps = 4;
/// In pixels. After a step of this length, the next would be about a hundredth of it.
constexpr double last_step = 0.05;

std::vector<float> weights_along(std::size_t side) {
    std::vector<float> weights(side / 2 + 1);
    for (std::size_t index = 0; index < weights.size(); ++index) {
        const double frequency = static_cast<double>(index) / static_cast<double>(side);
        if (frequency < highest_frequency)
            weights[index] = static_cast<float>(std::exp(-0.5 * std::pow(frequency / weight_deviation, 2)));
    }
    return weights;
}

double sum_of_both_sides(const std::vector<float>& weights) {
    return 2 * std::accumulate(weights.begin(), weights.end(), 0.0) - weights.front();
}

struct step {
    double x;
    double y;
    /// The factor by which the correlation is expected to rise.
    double gain;
};

/// Newton's step on the logarithm of the correlation, which is all but a parabola, since the peak is all but a
/// Gaussian. Nothing where there is no peak to climb.
std::optional<step> step_to_peak(const correlation_sums& sums) {
    if (!(sums.real > 0))
        return std::nullopt;
    // Keeps the step at 0 along a direction in which the frames have no detail.
    constexpr double least_curvature = 1e-6;
    const double u = double{sums.u_imaginary} / sums.real;
    const double v = double{sums.v_imaginary} / sums.real;
    const double uu = double{sums.uu_real} / sums.real + u * u + least_curvature;
    const double uv = double{sums.uv_real} / sums.real + u * v;
    const double vv = double{sums.vv_real} / sums.real + v * v + least_curvature;
    const double determinant = uu * vv - uv * uv;
    if (!(uu > 0 && determinant > 0))
        return std::nullopt;
    const double x = (uv * v - vv * u) / (turn * determinant);
    const double y = (uv * u - uu * v) / (turn * determinant);
    const double shortened = 1 / std::max(1.0, std::hypot(x, y));
    return step{x * shortened, y * shortened, std::exp(-turn / 2 * (u * x + v * y))};
}

}  // namespace

motion::motion(std::size_t width, std::size_t height)
    : across_(weights_along(width)), down_(weights_along(height)),
      total_weight_(sum_of_both_sides(across_) * sum_of_both_sides(down_)) {}

void motion::prepare(const workplace& place) {
    place.spectrum.prepare_correlation({across_, down_});
    forget();
}

void motion::start(spectrum& frame) {
    frames_ = std::min(frames_ + 1, 2U);
    if (frames_ < 2)
        return;
    frame.cross_power();
    frame.find_peak(&peak_);
}

shift motion::finish(spectrum& frame) {
    if (frames_ < 2)
        return {};
    shift best;
    correlation_peak place = peak_;
    for (int count = 0; count < most_steps; ++count) {
        frame.sum_correlation(place.x, place.y, &sums_);
        frame.wait(frame.submit());
        const double height = sums_.real / total_weight_;
        if (!(height > best.confidence))
            break;
        best = {place.x, place.y, height};
        const std::optional<step> next = step_to_peak(sums_);
        if (!next)
            break;
        if (std::hypot(next->x, next->y) < last_step) {
            best = {best.x + next->x, best.y + next->y, height * next->gain};
            break;
        }
        place = {static_cast<float>(best.x + next->x), static_cast<float>(best.y + next->y)};
    }
    if (best.confidence < least_confidence)
        return {.confidence = best.confidence};
    return {best.x, best.y, std::min(best.confidence, 1.0)};
}

}  // namespace kfft::detail::video
