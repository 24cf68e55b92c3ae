#include "audio/meter/spectrum_summary.hpp"

#include "audio/stft/audio_gain.hpp"
#include "common/float_lanes.hpp"
#include "fft/vector_math.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>

namespace kfft::detail {
namespace {

constexpr double rolloff_share = 0.85;
/// Beyond this length, a window's main lobe no longer changes its shape.
constexpr std::size_t longest_model = 2048;

/// The window's gain for a tone that makes this many cycles more, along the window, than the bin does.
double gain_at(const window_function& window, double cycles) {
    const auto turn = std::polar(1.0, 2 * std::numbers::pi * cycles / static_cast<double>(window.weights.size()));
    // Horner's rule in several chains, each of which takes every sixteenth weight, so that none waits for another.
    constexpr std::size_t ways = 16;
    const auto stride = std::polar(1.0, ways * std::arg(turn));
    std::array<double, ways> reals{};
    std::array<double, ways> imaginaries{};
    const std::size_t whole = window.weights.size() / ways * ways;
    for (std::size_t first = 0; first < whole; first += ways)
        for (std::size_t way = 0; way < ways; ++way) {
            const double real = reals[way] * stride.real() - imaginaries[way] * stride.imag();
            imaginaries[way] = reals[way] * stride.imag() + imaginaries[way] * stride.real();
            reals[way] = real + window.weights[first + way];
        }
    std::complex<double> total;
    for (std::size_t way = 0; way < ways; ++way)
        total = total * turn + std::complex(reals[way], imaginaries[way]);
    for (const double weight : std::span(window.weights).subspan(whole))
        total = total * turn + weight;
    return std::abs(total) / window.sum;
}

std::size_t nearest_bin(const bin_grid& bins, double place) {
    return static_cast<std::size_t>(std::clamp(place, 0.0, static_cast<double>(bins.count() - 1)));
}

}  // namespace

summariser::summariser(const meter_parts& parts)
    : dc_(parts.bins), bins_(parts.bins.source.bins()),
      first_bin_(nearest_bin(bins_, std::ceil(bins_.bin_at(parts.min_freq) - 1e-6))),
      last_bin_(std::max(first_bin_, nearest_bin(bins_, bins_.bin_at(parts.max_freq) + 1e-6))),
      edge_factor_(bins_.centre ? 1 : 0.5 / std::pow(edge_gain(parts.banded.normalization), 2)),
      cycle_(bins_.fft_size / parts.bins.source.framing.window_size), earlier_magnitudes_(last_bin_ - first_bin_ + 1),
      scratch_(earlier_magnitudes_.size()) {
    const std::size_t window_size = parts.bins.source.framing.window_size;
    const window_function window = parts.banded.window.weights(std::min(window_size, longest_model));
    const auto gain = [&](double bins) { return gain_at(window, bins * double(window_size) / double(bins_.fft_size)); };
    const auto cycle = static_cast<double>(cycle_);
    for (std::size_t i = 0; i < between_bins_.size(); ++i) {
        const double part = static_cast<double>(i) / static_cast<double>(between_bins_.size() - 1);
        const double nearest = gain(part / 2);
        between_bins_[i] = {nearest, gain(1 - part / 2) / nearest};
        const double at_dc = std::max(gain(part * cycle), 1e-9);
        const double above = std::hypot(gain((1 - part) * cycle), gain((1 + part) * cycle));
        near_dc_[i] = {std::hypot(at_dc, above), above / at_dc};
    }
    for (std::size_t i = 0; i < at_nyquist_.size(); ++i) {
        const double bins = static_cast<double>(bins_.fft_size % 2) / 2 + static_cast<double>(i) * cycle;
        at_nyquist_[i] = std::pow(gain(bins), 2) * (bins == 0 ? 1 : 2 * edge_factor_);
    }
    if (2 * cycle_ >= bins_.fft_size / 2 || bins_.centre)
        cycle_ = 0;
}

void summariser::reset() {
    std::fill(earlier_magnitudes_.begin(), earlier_magnitudes_.end(), 0.0F);
}

spectrum_summary summariser::summarise(std::span<float> power, double squared_mean, double length) {
    dc_.apply(power, squared_mean, length);
    const std::span<const float> range = power.subspan(first_bin_, scratch_.size());
    std::ranges::copy(range, scratch_.begin());
    take_roots(scratch_, 0);
    const double rises =
        sum_of(range.size(), [now = scratch_.data(), before = earlier_magnitudes_.data()](std::size_t i) {
            // The change if it is positive, and else 0, in a form that the compiler vectorises.
            const float change = now[i] - before[i];
            const double rise = (change + std::abs(change)) / 2;
            return rise * rise;
        });
    earlier_magnitudes_.swap(scratch_);

    const float highest = highest_of(range);
    if (!(highest > power_floor))
        return {};

    const tone peak = strongest_tone(power, highest);
    spectrum_summary summary{
        .peak_hz = bins_.hz_at(peak.place), .peak_power = static_cast<float>(peak.power), .flux = std::sqrt(rises)};

    // The hole that DC may leave would pull a geometric mean down.
    const std::size_t lobe = dc_.lobe_size();
    const auto clear = range.subspan(lobe > first_bin_ && lobe <= last_bin_ ? lobe - first_bin_ : 0);
    const auto count = static_cast<double>(clear.size());
    const double mean = sum_of(clear.size(), [bins = clear.data()](std::size_t i) { return bins[i]; }) / count;
    scaled_log2(clear, scratch_.data(), power_floor, 1, 0);
    const double geometric_mean =
        std::exp2(sum_of(clear.size(), [logs = scratch_.data()](std::size_t i) { return logs[i]; }) / count);
    summary.flatness = mean > 0 ? std::min(geometric_mean / mean, 1.0) : 0;

    // From here on, each bin has its share of the energy.
    power.front() *= static_cast<float>(edge_factor_);
    if (bins_.fft_size % 2 == 0)
        power.back() *= static_cast<float>(edge_factor_);
    const auto hz_of = [&](double index) { return bins_.hz_at(static_cast<double>(first_bin_) + index); };
    const float* bins = range.data();
    const double total = sum_of(range.size(), [=](std::size_t i) { return bins[i]; });
    summary.centroid_hz = hz_of(sum_of(range.size(), [=](std::size_t i) { return bins[i] * double(int(i)); }) / total);

    std::size_t reached = 0;
    for (double below = range[0]; below < rolloff_share * total && reached + 1 < range.size();)
        below += range[++reached];
    summary.rolloff_hz = hz_of(static_cast<double>(reached));
    return summary;
}

summariser::tone summariser::strongest_tone(std::span<const float> power, float highest) const {
    // A tone between two bins may be stronger than the one in the highest bin.
    const auto least = static_cast<float>(highest * std::min(1.0, std::pow(between_bins_.back().gain, 2)));
    tone strongest;
    constexpr std::size_t stretch = 64;
    for (std::size_t bin = first_bin_; bin <= last_bin_; ++bin) {
        while (bin % stretch == 0 && bin + stretch <= last_bin_ && highest_of(power.subspan(bin, stretch)) < least)
            bin += stretch;
        if (power[bin] < least || (bin > first_bin_ && power[bin - 1] >= power[bin]) ||
            (bin < last_bin_ && power[bin + 1] > power[bin]))
            continue;
        if (const tone found = tone_at(power, bin); found.power > strongest.power)
            strongest = found;
    }
    return strongest;
}

std::optional<summariser::tone> summariser::tone_at_nyquist(std::span<const float> power, std::size_t bin) const {
    constexpr double tolerance = 0.02;
    if (cycle_ == 0 || last_bin_ != bins_.fft_size / 2 || bin + 2 * cycle_ < last_bin_)
        return std::nullopt;
    const double level = power[last_bin_] / at_nyquist_[0];
    for (std::size_t i = 1; i < at_nyquist_.size(); ++i)
        if (std::abs(power[last_bin_ - i * cycle_] - level * at_nyquist_[i]) >= tolerance * power[bin])
            return std::nullopt;
    return level > 0 ? std::optional(tone{static_cast<double>(bins_.fft_size) / 2, level}) : std::nullopt;
}

summariser::tone summariser::tone_at(std::span<const float> power, std::size_t bin) const {
    if (const std::optional<tone> found = tone_at_nyquist(power, bin))
        return *found;
    const double at_dc = power[0] * edge_factor_;
    if (cycle_ != 0 && first_bin_ == 0 && bin <= cycle_ && at_dc > power[2 * cycle_])
        return fit(near_dc_, static_cast<double>(cycle_), at_dc + power[cycle_], std::sqrt(power[cycle_] / at_dc));
    if (!bins_.centre && (bin == 0 || bin + 1 == power.size()))
        return {static_cast<double>(bin), power[bin]};
    // The two ends of a spectrum of complex samples are neighbours.
    const double below = bin == 1 ? at_dc : power[(bin + power.size() - 1) % power.size()];
    const double above = power[(bin + 1) % power.size()] * (2 * (bin + 1) == bins_.fft_size ? edge_factor_ : 1);
    const tone found = fit(between_bins_, 0.5, power[bin], std::sqrt(std::max(above, below) / power[bin]));
    return {static_cast<double>(bin) + (above > below ? found.place : -found.place), found.power};
}

summariser::tone summariser::fit(const responses& table, double span, double power, double ratio) {
    std::size_t step = 1;
    while (step + 1 < table.size() && table[step].ratio < ratio)
        ++step;
    const response& low = table[step - 1];
    const response& high = table[step];
    const double part =
        high.ratio > low.ratio ? std::clamp((ratio - low.ratio) / (high.ratio - low.ratio), 0.0, 1.0) : 0;
    const double gain = std::lerp(low.gain, high.gain, part);
    return {span * (static_cast<double>(step - 1) + part) / static_cast<double>(table.size() - 1),
            power / (gain * gain)};
}

}  // namespace kfft::detail
