#include "audio/samples/linear_prediction.hpp"

#include "common/float_lanes.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <functional>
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

// Without the library's care for infinities, which keeps loops from vectorising.
double times(double a, double b) {
    return a * b;
}
std::complex<double> times(std::complex<double> a, std::complex<double> b) {
    return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}
template <class Value>
double power_of(Value value) {
    return std::real(times(value, conjugate(value)));
}

/// Burg's method, whose filters are always stable. A sample is predicted as -Σ a[i] × (the sample i + 1 before it).
template <class Value>
std::vector<Value> fit_predictor(std::vector<Value> forward, std::size_t order) {
    std::vector<Value> backward = forward;
    // What is left below this is the rounding of floats.
    const auto add_power = [](double sum, Value sample) { return sum + power_of(sample); };
    const double least_error = 1e-14 * std::accumulate(forward.begin(), forward.end(), 0.0, add_power);
    std::vector<Value> filter;
    for (std::size_t lag = 1; lag <= order; ++lag) {
        const std::size_t count = forward.size() - lag;
        Value* const ahead = &forward[lag];
        Value* const behind = backward.data();
        const Value product = sum_of(count, [=](std::size_t i) { return times(ahead[i], conjugate(behind[i])); });
        const double error = sum_of(count, [=](std::size_t i) { return power_of(ahead[i]) + power_of(behind[i]); });
        if (error <= least_error)
            break;
        const Value reflection = -2.0 * product / error;
        vectorised([=] {
            for (std::size_t i = 0; i < count; ++i) {
                const Value before = ahead[i];
                ahead[i] += times(reflection, behind[i]);
                behind[i] += times(conjugate(reflection), before);
            }
        });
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
    const double limit = 4 * power_of(std::ranges::max(past, {}, power_of<Value>));
    // A prediction dies away, so an offset is kept out of it.
    const Value mean = std::accumulate(past.begin(), past.end(), Value{}) / static_cast<double>(past.size());
    for (Value& sample : past)
        sample -= mean;
    const std::vector<Value> filter = fit_predictor(past, std::min(highest_order, past.size() / 4));

    std::vector<Value> samples(std::min(count, longest_continuation));
    // Samples give their shares to all later ones, a few at once. Sums that looked back would wait for each other.
    constexpr std::size_t few = 4;
    const std::size_t order = filter.size();
    // The share of a sample in the one that comes `distance` later is at few + distance.
    std::vector<Value> shares(order + 3 * few);
    std::ranges::transform(filter, shares.begin() + few + 1, std::negate{});
    std::vector<Value> sums(samples.size() + order + 2 * few);
    for (std::size_t later = 0; later < order; ++later)
        for (std::size_t back = 1; later + back <= order; ++back)
            sums[later] += times(shares[few + later + back], past[past.size() - back]);
    for (std::size_t first = 0; first < samples.size(); first += few) {
        std::array<Value, few> next;
        for (std::size_t i = 0; i < few; ++i) {
            next[i] = sums[first + i];
            for (std::size_t earlier = 0; earlier < i; ++earlier)
                next[i] += times(shares[few + i - earlier], next[earlier]);
            next[i] = power_of(next[i]) > 1e-60 ? next[i] : 0;
        }
        vectorised([next, count = (order + few - 1) / few * few, share = &shares[few + 1], later = &sums[first + few]] {
            for (std::size_t i = 0; i < count; ++i)
                later[i] += times(share[i + 3], next[0]) + times(share[i + 2], next[1]) + times(share[i + 1], next[2]) +
                            times(share[i], next[3]);
        });
        for (std::size_t i = first; i < std::min(first + few, samples.size()); ++i) {
            // A click among the last samples makes the filter ring, and is better shown as it is.
            if (!(power_of(next[i - first]) <= limit))
                return {};
            const double fade =
                count > samples.size() ? std::cos(std::numbers::pi / 2 * double(i) / double(samples.size())) : 1;
            samples[i] = (next[i - first] + mean) * fade * fade;
        }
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
