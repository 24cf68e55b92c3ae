#include "video/motion.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>

namespace kfft::detail::video {
namespace {

constexpr double turn = 2 * std::numbers::pi;

/// In cycles per pixel. Finer detail is mostly noise and aliasing, whose phase says nothing about motion.
constexpr double weight_deviation = 0.12;
constexpr double highest_frequency = 0.25;

/// Unrelated frames have a peak somewhere too, which stays under this.
constexpr double least_confidence = 0.25;

/// In a small frame that peak is higher: up to this, over the root of the bins' total weight.
constexpr double chance_height = 6.5;

constexpr int most_steps = 4;

/// In pixels. It leaves a deviation of 1/40 cycle per pixel, well under the 1/8 at which a codec's blocks repeat.
constexpr float coarse_blur = 6.2F;
/// In a frame of less than about 160×128, so few bins may agree by chance.
constexpr double least_coarse_weight = 80;
/// Above this confidence, the blocks pull a shift by less than the coarse detail can tell.
constexpr double sure_confidence = 0.85;

std::vector<float> weights_along(std::size_t side) {
    std::vector<float> weights(side / 2 + 1);
    for (std::size_t index = 0; index < weights.size(); ++index) {
        const double frequency = static_cast<double>(index) / static_cast<double>(side);
        if (frequency < highest_frequency)
            weights[index] = static_cast<float>(std::exp(-0.5 * std::pow(frequency / weight_deviation, 2)));
    }
    return weights;
}

double sum_of_both_sides(const std::vector<float>& weights, std::size_t side, double blur) {
    double sum = weights.front();
    for (std::size_t index = 1; index < weights.size(); ++index)
        sum += 2 * weights[index] * std::exp(-0.5 * std::pow(turn * blur * double(index) / double(side), 2));
    return sum;
}

struct step {
    double x;
    double y;
    /// The factor by which the correlation is expected to rise.
    double gain;
};

/// Newton's step on the logarithm of the correlation, which is all but a parabola, since the peak is all but a
/// Gaussian. Nothing where there is no peak to climb.
std::optional<step> step_to_peak(const correlation_sums& sums, double longest) {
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
    const double shortened = longest / std::max(longest, std::hypot(x, y));
    return step{x * shortened, y * shortened, std::exp(-turn / 2 * (u * x + v * y))};
}

/// Rescales a peak's height, so that what unrelated frames of any size can reach lies under least_confidence.
double beyond_chance(double height, double total_weight) {
    const double chance = std::min(chance_height / std::sqrt(total_weight), 0.95);
    if (chance <= least_confidence)
        return height;
    if (height < chance)
        return height * least_confidence / chance;
    return std::lerp(least_confidence, 1.0, (height - chance) / (1 - chance));
}

}  // namespace

motion::motion(std::size_t width, std::size_t height)
    : across_(weights_along(width)),
      down_(weights_along(height)), fine_{0, 1, 0.05, 0}, coarse_{coarse_blur, 8, 0.3, 0} {
    for (scale* each : {&fine_, &coarse_})
        each->total_weight =
            sum_of_both_sides(across_, width, each->blur) * sum_of_both_sides(down_, height, each->blur);
}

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

motion::ascent motion::climb(spectrum& frame, const scale& by, correlation_peak place) {
    ascent found;
    shift& best = found.top;
    for (int count = 0; count < most_steps; ++count) {
        frame.sum_correlation(place.x, place.y, &sums_, by.blur);
        frame.wait(frame.submit());
        const double height = sums_.real / by.total_weight;
        if (!(height > best.confidence))
            break;
        if (count == 0)
            found.first_height = height;
        best = {place.x, place.y, height};
        const std::optional<step> next = step_to_peak(sums_, by.longest_step);
        if (!next)
            break;
        if (std::hypot(next->x, next->y) < by.last_step) {
            best = {best.x + next->x, best.y + next->y, height * next->gain};
            break;
        }
        place = {static_cast<float>(best.x + next->x), static_cast<float>(best.y + next->y)};
    }
    return found;
}

/// In a soft frame, the fine detail is the edges of a codec's blocks, which stand still. The coarse detail is then
/// right, and one shift explains it far better than any explains the fine. Where an object moves in front of a still
/// scene the two disagree as well, but then both are explained about as badly.
shift motion::off_the_grid(spectrum& frame, const shift& fine) {
    if (fine.confidence == 0 || fine.confidence > sure_confidence || coarse_.total_weight < least_coarse_weight)
        return fine;
    const auto [coarse, at_fine] = climb(frame, coarse_, {static_cast<float>(fine.x), static_cast<float>(fine.y)});
    const double unexplained = 1 - coarse.confidence;
    // The second case is a frame so soft that the blocks reach into the coarse detail too.
    const bool is_far_surer =
        4 * unexplained <= std::pow(1 - fine.confidence, 2) || (fine.confidence < 0.4 && coarse.confidence > 0.8);
    // Where they differ by no more than chance gives with this many bins, the fine detail is the more exact.
    const bool disagrees = coarse.confidence - at_fine >= 4 * unexplained / coarse_.total_weight;
    return is_far_surer && (disagrees || fine.confidence < least_confidence) ? coarse : fine;
}

shift motion::finish(spectrum& frame) {
    if (frames_ < 2)
        return {};
    shift best = off_the_grid(frame, climb(frame, fine_, peak_).top);
    best.confidence = beyond_chance(best.confidence, fine_.total_weight);
    if (best.confidence < least_confidence)
        return {.confidence = best.confidence};
    return {best.x, best.y, std::min(best.confidence, 1.0)};
}

}  // namespace kfft::detail::video
