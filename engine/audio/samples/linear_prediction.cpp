#include "audio/samples/linear_prediction.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace kfft::detail {
namespace {

/// Enough to follow the cliff that a lossy encoder leaves, 100 dB deep.
constexpr std::size_t highest_order = 64;
constexpr std::size_t longest_continuation = 65536;

/// Burg's method, whose filters are always stable. A sample is predicted as -Σ a[i] × (the sample i + 1 before it).
std::vector<double> fit_predictor(std::vector<double> forward, std::size_t order) {
    std::vector<double> backward = forward;
    // What is left below this is the rounding of floats.
    const double least_error = 1e-14 * std::inner_product(forward.begin(), forward.end(), forward.begin(), 0.0);
    std::vector<double> filter;
    for (std::size_t lag = 1; lag <= order; ++lag) {
        double product = 0;
        double error = 0;
        for (std::size_t i = lag; i < forward.size(); ++i) {
            product += forward[i] * backward[i - lag];
            error += forward[i] * forward[i] + backward[i - lag] * backward[i - lag];
        }
        if (error <= least_error)
            break;
        const double reflection = -2 * product / error;
        for (std::size_t i = lag; i < forward.size(); ++i) {
            const double ahead = forward[i];
            forward[i] += reflection * backward[i - lag];
            backward[i - lag] += reflection * ahead;
        }
        const std::vector<double> mirrored(filter.rbegin(), filter.rend());
        for (std::size_t i = 0; i < filter.size(); ++i)
            filter[i] += reflection * mirrored[i];
        filter.push_back(reflection);
    }
    return filter;
}

}  // namespace

std::vector<float> continuation_of(std::span<const float> known, std::size_t count) {
    known = known.last(std::min(known.size(), prediction_history));
    if (known.size() < 4)
        return {};
    // A prediction dies away, so an offset is kept out of it.
    const double mean = std::accumulate(known.begin(), known.end(), 0.0) / static_cast<double>(known.size());
    std::vector<double> past(known.size());
    std::transform(known.begin(), known.end(), past.begin(), [mean](double sample) { return sample - mean; });
    const std::vector<double> filter = fit_predictor(past, std::min(highest_order, known.size() / 4));
    const auto [lowest, highest] = std::minmax_element(known.begin(), known.end());
    const double limit = 2.0 * std::max(-*lowest, *highest);

    std::vector<float> samples(std::min(count, longest_continuation));
    for (std::size_t i = 0; i < samples.size(); ++i) {
        const double next = -std::inner_product(filter.begin(), filter.end(), past.rbegin(), 0.0);
        // A click among the last samples makes the filter ring, and is better shown as it is.
        if (!(std::abs(next) <= limit))
            return {};
        past.push_back(std::abs(next) > 1e-30 ? next : 0);
        const double fade =
            count > samples.size() ? std::cos(std::numbers::pi / 2 * double(i) / double(samples.size())) : 1;
        samples[i] = static_cast<float>((past.back() + mean) * fade * fade);
    }
    return samples;
}

}  // namespace kfft::detail
