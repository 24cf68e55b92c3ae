#include "audio/spectrum_summary.hpp"

#include "common/windows.hpp"
#include "fft/vector_math.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>
#include <numeric>

namespace kfft::detail {
namespace {

constexpr double rolloff_share = 0.85;
/// Beyond this length, a window's main lobe no longer changes its shape.
constexpr std::size_t longest_model = 2048;

/// The window's gain for a tone that makes this many cycles more, along the window, than the bin does.
double gain_at(const window_function& window, double cycles) {
    const auto turn = std::polar(1.0, 2 * std::numbers::pi * cycles / static_cast<double>(window.weights.size()));
    std::complex<double> total;
    for (const double weight : window.weights)
        total = total * turn + weight;
    return std::abs(total) / window.sum;
}

}  // namespace

summariser::summariser(const analysis_settings& resolved, unsigned rate)
    : step_hz_(rate / static_cast<double>(resolved.fft_size)),
      first_bin_(std::min(static_cast<std::size_t>(std::ceil(resolved.min_freq / step_hz_)), resolved.fft_size / 2)) {
    const auto last_bin = std::max(first_bin_, static_cast<std::size_t>(resolved.max_freq / step_hz_ + 1e-6));
    earlier_magnitudes_.resize(last_bin - first_bin_ + 1);
    logarithms_.resize(earlier_magnitudes_.size());

    const window_function window(resolved.window, std::min(resolved.window_size, longest_model), resolved.kaiser_beta);
    const double cycles_per_bin = static_cast<double>(resolved.window_size) / static_cast<double>(resolved.fft_size);
    for (std::size_t i = 0; i < responses_.size(); ++i) {
        const double distance = 0.5 * static_cast<double>(i) / static_cast<double>(responses_.size() - 1);
        const double nearest = gain_at(window, distance * cycles_per_bin);
        responses_[i] = {nearest, gain_at(window, (1 - distance) * cycles_per_bin) / nearest};
    }
}

void summariser::reset() {
    std::fill(earlier_magnitudes_.begin(), earlier_magnitudes_.end(), 0.0F);
}

spectrum_summary summariser::summarise(std::span<const float> power) {
    const auto range = power.subspan(first_bin_, logarithms_.size());
    const auto hz_of = [&](double index) { return (static_cast<double>(first_bin_) + index) * step_hz_; };
    double total = 0;
    double moment = 0;
    double rises = 0;
    for (std::size_t i = 0; i < range.size(); ++i) {
        total += range[i];
        moment += range[i] * static_cast<double>(i);
        const float magnitude = std::sqrt(range[i]);
        const double rise = std::max(magnitude - earlier_magnitudes_[i], 0.0F);
        rises += rise * rise;
        earlier_magnitudes_[i] = magnitude;
    }
    const auto peak = std::max_element(range.begin(), range.end());
    if (*peak <= power_floor)
        return {};

    spectrum_summary summary{.centroid_hz = hz_of(moment / total), .flux = std::sqrt(rises)};
    find_peak(power, first_bin_ + static_cast<std::size_t>(peak - range.begin()), summary);

    const auto count = static_cast<double>(range.size());
    scaled_log2(range, logarithms_.data(), power_floor, 1, 0);
    const double geometric_mean = std::exp2(std::accumulate(logarithms_.begin(), logarithms_.end(), 0.0) / count);
    summary.flatness = std::min(geometric_mean / (total / count), 1.0);

    std::size_t reached = 0;
    for (double below = range[0]; below < rolloff_share * total && reached + 1 < range.size();)
        below += range[++reached];
    summary.rolloff_hz = hz_of(static_cast<double>(reached));
    return summary;
}

void summariser::find_peak(std::span<const float> power, std::size_t bin, spectrum_summary& summary) const {
    summary.peak_hz = static_cast<double>(bin) * step_hz_;
    summary.peak_power = power[bin];
    if (bin == 0 || bin + 1 == power.size())
        return;
    const bool lies_above = power[bin + 1] > power[bin - 1];
    const double ratio = std::sqrt(static_cast<double>(power[lies_above ? bin + 1 : bin - 1]) / power[bin]);
    std::size_t step = 1;
    while (step + 1 < responses_.size() && responses_[step].ratio < ratio)
        ++step;
    const response& low = responses_[step - 1];
    const response& high = responses_[step];
    const double part =
        high.ratio > low.ratio ? std::clamp((ratio - low.ratio) / (high.ratio - low.ratio), 0.0, 1.0) : 0;
    const double distance = 0.5 * (static_cast<double>(step - 1) + part) / static_cast<double>(responses_.size() - 1);
    const double gain = std::lerp(low.nearest, high.nearest, part);
    summary.peak_hz += (lies_above ? distance : -distance) * step_hz_;
    summary.peak_power = static_cast<float>(power[bin] / (gain * gain));
}

}  // namespace kfft::detail
