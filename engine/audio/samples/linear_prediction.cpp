#include "audio/samples/linear_prediction.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>
#include <numeric>

namespace kfft::detail {
namespace {

/// Enough to follow the cliff that a lossy encoder leaves, 100 dB deep.
constexpr std::size_t highest_order = 64;
constexpr std::size_t longest_continuation = 65536;

double conjugate(double value) {
    return value;
}
std::complex<double> conjugate(std::complex<double> value) {
    return std::conj(value);
}

/// Burg's method, whose filters are always stable. A sample is predicted as -Σ a[i] × (the sample i + 1 before it).
template <class Value>
std::vector<Value> fit_predictor(std::vector<Value> forward, std::size_t order) {
    std::vector<Value> backward = forward;
    // What is left below this is the rounding of floats.
    const auto add_power = [](double sum, Value sample) { return sum + std::norm(sample); };
    const double least_error = 1e-14 * std::accumulate(forward.begin(), forward.end(), 0.0, add_power);
    std::vector<Value> filter;
    for (std::size_t lag = 1; lag <= order; ++lag) {
        Value product = 0;
        double error = 0;
        for (std::size_t i = lag; i < forward.size(); ++i) {
            product += forward[i] * conjugate(backward[i - lag]);
            error += std::norm(forward[i]) + std::norm(backward[i - lag]);
        }
        if (error <= least_error)
            break;
        const Value reflection = -2.0 * product / error;
        for (std::size_t i = lag; i < forward.size(); ++i) {
            const Value ahead = forward[i];
            forward[i] += reflection * backward[i - lag];
            backward[i - lag] += conjugate(reflection) * ahead;
        }
        const std::vector<Value> mirrored(filter.rbegin(), filter.rend());
        for (std::size_t i = 0; i < filter.size(); ++i)
            filter[i] += reflection * conjugate(mirrored[i]);
        filter.push_back(reflection);
    }
    return filter;
}

template <class Value>
std::vector<Value> continuation_of(std::vector<Value> past, std::size_t count) {
    if (past.size() < 4)
        return {};
    const double limit = 2 * std::abs(std::ranges::max(past, {}, [](Value sample) { return std::abs(sample); }));
    // A prediction dies away, so an offset is kept out of it.
    const Value mean = std::accumulate(past.begin(), past.end(), Value{}) / static_cast<double>(past.size());
    for (Value& sample : past)
        sample -= mean;
    const std::vector<Value> filter = fit_predictor(past, std::min(highest_order, past.size() / 4));

    std::vector<Value> samples(std::min(count, longest_continuation));
    for (std::size_t i = 0; i < samples.size(); ++i) {
        const Value next = -std::inner_product(filter.begin(), filter.end(), past.rbegin(), Value{});
        // A click among the last samples makes the filter ring, and is better shown as it is.
        if (!(std::abs(next) <= limit))
            return {};
        past.push_back(std::abs(next) > 1e-30 ? next : 0);
        const double fade =
            count > samples.size() ? std::cos(std::numbers::pi / 2 * double(i) / double(samples.size())) : 1;
        samples[i] = (past.back() + mean) * fade * fade;
    }
    return samples;
}

}  // namespace

std::vector<std::vector<float>> continuations_of(const known_end& known, std::size_t count) {
    const std::size_t length = std::min(known.length, prediction_history);
    const auto sample = [&](std::size_t channel, std::size_t index) {
        const auto inward = static_cast<std::ptrdiff_t>(length - 1 - index);
        return known.edges[channel][known.is_start ? inward : -1 - inward];
    };
    std::vector<std::vector<float>> channels(known.edges.size());
    if (known.is_iq) {
        std::vector<std::complex<double>> past(length);
        for (std::size_t i = 0; i < length; ++i)
            past[i] = {sample(0, i), sample(1, i)};
        for (const std::complex<double> next : continuation_of(std::move(past), count)) {
            channels[0].push_back(static_cast<float>(next.real()));
            channels[1].push_back(static_cast<float>(next.imag()));
        }
        return channels;
    }
    for (std::size_t channel = 0; channel < channels.size(); ++channel) {
        std::vector<double> past(length);
        for (std::size_t i = 0; i < length; ++i)
            past[i] = sample(channel, i);
        const std::vector<double> samples = continuation_of(std::move(past), count);
        channels[channel].assign(samples.begin(), samples.end());
    }
    return channels;
}

}  // namespace kfft::detail
