#include "audio/spectrum_summary.hpp"

#include "audio/audio_gain.hpp"
#include "common/float_lanes.hpp"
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

/// Σ term(i), in several sums so that no addition waits for the last.
template <class Term>
double sum_of(std::size_t count, Term term) {
    return vectorised([=] {
        constexpr std::size_t ways = 8;
        std::array<double, ways> parts{};
        std::size_t i = 0;
        for (; i + ways <= count; i += ways)
#pragma GCC unroll 8
            for (std::size_t way = 0; way < ways; ++way)
                parts[way] += term(i + way);
        for (; i < count; ++i)
            parts[0] += term(i);
        return std::accumulate(parts.begin(), parts.end(), 0.0);
    });
}

}  // namespace

summariser::summariser(const source_parts& parts)
    : step_hz_(parts.rate() / static_cast<double>(parts.framing.fft_size)),
      first_bin_(
          std::min(static_cast<std::size_t>(std::ceil(parts.bands.min_freq / step_hz_)), parts.framing.fft_size / 2)),
      edge_factor_(0.5 / std::pow(edge_gain(parts.normalization), 2)),
      has_nyquist_bin_(parts.framing.fft_size % 2 == 0) {
    const framing_part& sizes = parts.framing;
    const auto last_bin = std::max(first_bin_, static_cast<std::size_t>(parts.bands.max_freq / step_hz_ + 1e-6));
    earlier_magnitudes_.resize(last_bin - first_bin_ + 1);
    scratch_.resize(earlier_magnitudes_.size());

    const window_function window = parts.window.weights(std::min(sizes.window_size, longest_model));
    const double cycles_per_bin = static_cast<double>(sizes.window_size) / static_cast<double>(sizes.fft_size);
    for (std::size_t i = 0; i < responses_.size(); ++i) {
        const double distance = 0.5 * static_cast<double>(i) / static_cast<double>(responses_.size() - 1);
        const double nearest = gain_at(window, distance * cycles_per_bin);
        responses_[i] = {nearest, gain_at(window, (1 - distance) * cycles_per_bin) / nearest};
    }

    const auto step = static_cast<std::ptrdiff_t>(sizes.fft_size / sizes.window_size);
    const auto add_edge = [&](double hz, std::size_t bin, std::ptrdiff_t inward, double distance) {
        edge added{hz, static_cast<std::ptrdiff_t>(bin), inward, {}};
        for (std::size_t i = 0; i < added.powers.size(); ++i) {
            const double bins = distance + static_cast<double>(i) * static_cast<double>(step);
            added.powers[i] = std::pow(gain_at(window, bins * cycles_per_bin), 2) * (bins == 0 ? 1 : 2 * edge_factor_);
        }
        if (2 * static_cast<std::size_t>(step) < sizes.fft_size / 2)
            edges_.push_back(added);
    };
    if (first_bin_ == 0)
        add_edge(0, 0, step, 0);
    if (last_bin == sizes.fft_size / 2)
        add_edge(parts.rate() / 2.0, last_bin, -step, has_nyquist_bin_ ? 0 : 0.5);
}

void summariser::reset() {
    std::fill(earlier_magnitudes_.begin(), earlier_magnitudes_.end(), 0.0F);
}

spectrum_summary summariser::summarise(std::span<const float> power) {
    const auto range = power.subspan(first_bin_, scratch_.size());
    const auto hz_of = [&](double index) { return (static_cast<double>(first_bin_) + index) * step_hz_; };
    const float* bins = range.data();
    const double total = sum_of(range.size(), [=](std::size_t i) { return bins[i]; });
    const double moment = sum_of(range.size(), [=](std::size_t i) { return bins[i] * double(int(i)); });

    std::ranges::copy(range, scratch_.begin());
    take_roots(scratch_, 0);
    const double rises =
        sum_of(range.size(), [now = scratch_.data(), before = earlier_magnitudes_.data()](std::size_t i) {
            const double rise = now[i] - std::min(now[i], before[i]);
            return rise * rise;
        });
    earlier_magnitudes_.swap(scratch_);

    const float highest = highest_of(range);
    if (!(highest > power_floor))
        return {};

    spectrum_summary summary{.centroid_hz = hz_of(moment / total), .flux = std::sqrt(rises)};
    find_peak(power, first_bin_ + static_cast<std::size_t>(std::ranges::find(range, highest) - range.begin()), summary);

    const auto count = static_cast<double>(range.size());
    scaled_log2(range, scratch_.data(), power_floor, 1, 0);
    const double geometric_mean =
        std::exp2(sum_of(range.size(), [logs = scratch_.data()](std::size_t i) { return logs[i]; }) / count);
    summary.flatness = std::min(geometric_mean / (total / count), 1.0);

    std::size_t reached = 0;
    for (double below = range[0]; below < rolloff_share * total && reached + 1 < range.size();)
        below += range[++reached];
    summary.rolloff_hz = hz_of(static_cast<double>(reached));
    return summary;
}

bool summariser::find_peak_at(const edge& at, std::span<const float> power, std::size_t bin,
                              spectrum_summary& summary) {
    constexpr double tolerance = 0.02;
    if (std::abs(static_cast<std::ptrdiff_t>(bin) - at.bin) > 2 * std::abs(at.step))
        return false;
    const double level = power[at.bin] / at.powers[0];
    for (std::ptrdiff_t i = 1; i < std::ssize(at.powers); ++i)
        if (std::abs(power[at.bin + i * at.step] - level * at.powers[i]) >= tolerance * power[bin])
            return false;
    summary.peak_hz = at.hz;
    summary.peak_power = static_cast<float>(level);
    return level > 0;
}

void summariser::find_peak(std::span<const float> power, std::size_t bin, spectrum_summary& summary) const {
    for (const edge& each : edges_)
        if (find_peak_at(each, power, bin, summary))
            return;
    summary.peak_hz = static_cast<double>(bin) * step_hz_;
    summary.peak_power = power[bin];
    if (bin == 0 || bin + 1 == power.size())
        return;
    const double below = power[bin - 1] * (bin == 1 ? edge_factor_ : 1);
    const double above = power[bin + 1] * (has_nyquist_bin_ && bin + 2 == power.size() ? edge_factor_ : 1);
    const bool lies_above = above > below;
    const double ratio = std::sqrt(std::max(above, below) / power[bin]);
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
