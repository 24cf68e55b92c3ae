#include "analysis/windows.hpp"

#include <kfft/error.hpp>

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <numbers>

namespace kfft::detail {
namespace {

/// a0 - a1 cos(x) + a2 cos(2x) - ..., by Chebyshev's recurrence so that it takes one cosine.
double cosine_sum(std::initializer_list<double> terms, double position) {
    const double first = -std::cos(2 * std::numbers::pi * position);
    double before = first;
    double current = 1;
    double total = 0;
    for (const double term : terms) {
        total += term * current;
        const double following = 2 * first * current - before;
        before = current;
        current = following;
    }
    return total;
}

double bessel_i0(double x) {
    double term = 1;
    double total = 1;
    for (double k = 1; term > total * 1e-17; ++k) {
        term *= x * x / (4 * k * k);
        total += term;
    }
    return total;
}

/// The weight at a position from 0 to 1. Kaiser's still lacks its division by I0(beta).
double weight_at(window_shape shape, double position, double beta) {
    switch (shape) {
    case window_shape::hann: return cosine_sum({0.5, 0.5}, position);
    case window_shape::hamming: return cosine_sum({0.54, 0.46}, position);
    case window_shape::blackman: return cosine_sum({0.42, 0.5, 0.08}, position);
    case window_shape::blackman_harris: return cosine_sum({0.35875, 0.48829, 0.14128, 0.01168}, position);
    case window_shape::flattop:
        return cosine_sum({0.21557895, 0.41663158, 0.277263158, 0.083578947, 0.006947368}, position);
    case window_shape::kaiser: return bessel_i0(2 * beta * std::sqrt(position * (1 - position)));
    case window_shape::povey: return std::pow(cosine_sum({0.5, 0.5}, position), 0.85);
    case window_shape::rectangular: break;
    }
    return 1;
}

}  // namespace

taper::taper(window_shape shape, std::size_t size, double kaiser_beta) : weights(size, 1.0) {
    if (size > 1) {
        const std::size_t period = shape == window_shape::povey ? size - 1 : size;
        const double peak = shape == window_shape::kaiser ? bessel_i0(kaiser_beta) : 1;
        for (std::size_t i = 0; i < size; ++i) {
            const double position = static_cast<double>(i) / static_cast<double>(period);
            weights[i] = 2 * i <= period ? weight_at(shape, position, kaiser_beta) / peak : weights[period - i];
        }
    }
    for (const double weight : weights) {
        sum += weight;
        sum_of_squares += weight * weight;
    }
    if (!(sum > 1e-9))
        throw error("this window has no weight at a length of " + std::to_string(size) +
                    "; choose another window or a longer one");
}

double taper::gain(normalization kind) const {
    if (kind == normalization::none)
        return 1;
    return 1 / (kind == normalization::amplitude ? sum : std::sqrt(sum_of_squares));
}

std::vector<float> taper::scaled(double factor) const {
    std::vector<float> result(weights.size());
    std::transform(weights.begin(), weights.end(), result.begin(),
                   [factor](double weight) { return static_cast<float>(weight * factor); });
    return result;
}

audio_gain::audio_gain(const taper& window, const analysis_settings& settings, unsigned rate)
    : overall(window.gain(settings.normalization) * settings.input_gain) {
    if (settings.normalization == normalization::amplitude) {
        overall *= 2;
        edge = 0.5;
    } else if (settings.normalization == normalization::density) {
        overall *= std::sqrt(2.0 / rate);
        edge = std::sqrt(0.5);
    }
}

}  // namespace kfft::detail
