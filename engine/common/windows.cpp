#include "common/windows.hpp"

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

double kaiser(double position, double beta) {
    return bessel_i0(2 * beta * std::sqrt(position * (1 - position)));
}

double povey(double position, double) {
    return std::pow(cosine_sum({0.5, 0.5}, position), 0.85);
}

constexpr window_row table[] = {
    {window_shape::hann, "hann", "Hann", "Hann",
     [](double at, double) {
         return cosine_sum({0.5, 0.5}, at);
     }},
    {window_shape::hamming, "hamming", "Hamming", "Hamming",
     [](double at, double) {
         return cosine_sum({0.54, 0.46}, at);
     }},
    {window_shape::blackman, "blackman", "Blackman", "Blackman",
     [](double at, double) {
         return cosine_sum({0.42, 0.5, 0.08}, at);
     }},
    {window_shape::blackman_harris, "blackman-harris", "Blackman-Harris", "Blackman-Harris, sidelobes at -92 dB",
     [](double at, double) {
         return cosine_sum({0.35875, 0.48829, 0.14128, 0.01168}, at);
     }},
    {window_shape::flattop, "flattop", "flat-top", "Flat top, for exact levels between bins",
     [](double at, double) {
         return cosine_sum({0.21557895, 0.41663158, 0.277263158, 0.083578947, 0.006947368}, at);
     }},
    {.kind = window_shape::kaiser,
     .name = "kaiser",
     .title = "Kaiser",
     .help = "Kaiser, shaped by kaiser-beta",
     .weight = kaiser,
     .takes_beta = true},
    {window_shape::rectangular, "rectangular", "rectangular", "No window", [](double, double) { return 1.0; }},
    {.kind = window_shape::povey,
     .name = "povey",
     .title = "Povey",
     .help = "Kaldi's symmetric window",
     .weight = povey,
     .is_symmetric = true},
};

}  // namespace

double bessel_i0(double x) {
    double term = 1;
    double total = 1;
    for (double k = 1; term > total * 1e-17; ++k) {
        term *= x * x / (4 * k * k);
        total += term;
    }
    return total;
}

std::span<const window_row> windows() {
    return table;
}

const window_row& row_of(window_shape shape) {
    for (const window_row& row : table)
        if (row.kind == shape)
            return row;
    throw settings_error("there is no window number " + std::to_string(static_cast<int>(shape)));
}

double window_variant::added_at(double position) const {
    return second_harmonic != 0 ? second_harmonic * cosine_sum({1, 0, -1}, position) : 0;
}

window_function::window_function(window_shape shape, std::size_t size, double kaiser_beta, window_variant variant)
    : weights(size, 1.0) {
    if (size > 1) {
        const window_row& window = row_of(shape);
        const std::size_t period = window.is_symmetric || variant.is_symmetric ? size - 1 : size;
        const double peak = window.takes_beta ? window.weight(0.5, kaiser_beta) : 1;
        for (std::size_t i = 0; i < size; ++i) {
            const double position = static_cast<double>(i) / static_cast<double>(period);
            weights[i] = 2 * i <= period ? window.weight(position, kaiser_beta) / peak : weights[period - i];
            if (2 * i <= period)
                weights[i] += variant.added_at(position);
        }
    }
    for (const double weight : weights) {
        sum += weight;
        sum_of_squares += weight * weight;
    }
    if (!(sum > 1e-9))
        throw settings_error("this window has no weight at a length of " + std::to_string(size) +
                             "; choose another window or a longer one");
}

double window_function::gain(normalization kind) const {
    if (kind == normalization::none)
        return 1;
    return 1 / (kind == normalization::amplitude ? sum : std::sqrt(sum_of_squares));
}

std::vector<float> window_function::scaled(double factor) const {
    std::vector<float> result(weights.size());
    std::transform(weights.begin(), weights.end(), result.begin(),
                   [factor](double weight) { return static_cast<float>(weight * factor); });
    return result;
}

}  // namespace kfft::detail
