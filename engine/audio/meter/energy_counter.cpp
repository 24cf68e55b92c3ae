#include "audio/meter/energy_counter.hpp"

#include "fft/denormal_guard.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>
#include <numeric>
#include <utility>

namespace kfft::detail {
namespace {

constexpr std::size_t longest_piece = 1024;

}  // namespace

template <bool Squares>
template <class Real>
void energy_counter::running_sum<Squares>::add(std::span<const Real> values) {
    constexpr std::size_t ways = std::tuple_size_v<decltype(parts_)>;
    const auto add_singly = [this](std::span<const Real> few) {
        for (const double value : few) {
            parts_[next_] += Squares ? value * value : value;
            next_ = (next_ + 1) % ways;
        }
    };
    const std::size_t start = std::min(values.size(), (ways - next_) % ways);
    const std::size_t end = values.size() - (values.size() - start) % ways;
    add_singly(values.first(start));
    parts_ = vectorised([=, sums = parts_]() mutable {
        for (std::size_t first = start; first < end; first += ways)
#pragma GCC unroll 16
            for (std::size_t way = 0; way < ways; ++way)
                sums[way] += double{values[first + way]} * (Squares ? values[first + way] : 1);
        return sums;
    });
    add_singly(values.subspan(end));
}

template <bool Squares>
double energy_counter::running_sum<Squares>::total() const {
    return std::accumulate(parts_.begin(), parts_.end(), 0.0);
}

energy_counter::energy_counter(const input_part& input, weighting_curve curve)
    : gain_(2 * input.gain * input.gain / input.transformed()), channels_(input.transformed()) {
    if (curve != weighting_curve::none)
        design(curve, input.format.rate);
}

void energy_counter::design(weighting_curve curve, double rate) {
    for (const double corner : std::span(weighting_corners).first(curve == weighting_curve::a ? 4 : 2))
        poles_.push_back(std::exp(-2 * std::numbers::pi * corner / rate));
    // What is left is smooth, so a few terms of its cosine series follow it up to half the rate. The bilinear transform
    // of the whole curve would be more than 1 dB short at 10 kHz.
    constexpr int points = 512;
    for (int point = 0; point < points; ++point) {
        const double angle = std::numbers::pi * (point + 0.5) / points;
        const std::complex<double> delay = std::polar(1.0, -angle);
        double rest = std::sqrt(weighting_part{curve}.power_gain(angle * rate / (2 * std::numbers::pi)));
        for (const double pole : poles_)
            rest *= std::abs(1.0 - pole * delay) / std::abs(1.0 - delay);
        for (std::size_t tap = 0; tap <= reach; ++tap)
            correction_[tap] += rest * std::cos(angle * static_cast<double>(tap)) / points;
    }
    line_.resize(2 * reach + longest_piece);
}

void energy_counter::push(padded_sound& sound, std::int64_t first, std::size_t count) {
    const denormal_guard guard;
    for (std::size_t done = 0; done < count; done += longest_piece, has_started_ = true)
        for (std::size_t index = 0; index < channels_.size(); ++index) {
            const std::span piece(sound.at(index, first) + done, std::min(longest_piece, count - done));
            channels_[index].samples.add(piece);
            if (poles_.empty())
                channels_[index].energy.add(piece);
            else
                add_weighted(channels_[index], piece.data(), piece.size());
        }
    count_ += count;
}

void energy_counter::add_weighted(channel& state, const float* samples, std::size_t count) {
    // A stream may start in the middle of a sound, and the step from silence would outweigh a bass tone.
    if (!has_started_)
        state.before[0] = samples[0];
    for (std::size_t i = 0; i < count; ++i) {
        double value = samples[i];
        for (std::size_t section = 0; section < poles_.size(); ++section)
            value += poles_[section] * state.before[section + 1] - std::exchange(state.before[section], value);
        line_[2 * reach + i] = state.before[poles_.size()] = value;
    }
    add_corrected(state, count);
}

void energy_counter::add_corrected(channel& state, std::size_t count) {
    std::copy(state.recent.begin(), state.recent.end(), line_.begin());
    std::array<double, longest_piece> corrected;
    vectorised([&corrected, count, line = line_.data(), taps = correction_] {
        for (std::size_t i = 0; i < count; ++i) {
            double value = taps[0] * line[reach + i];
#pragma GCC unroll 12
            for (std::size_t tap = 1; tap <= reach; ++tap)
                value += taps[tap] * (line[reach + i - tap] + line[reach + i + tap]);
            corrected[i] = value;
        }
    });
    state.energy.add<double>({corrected.data(), count});
    std::copy_n(&line_[count], state.recent.size(), state.recent.begin());
}

void energy_counter::finish() {
    if (poles_.empty())
        return;
    for (channel& state : channels_) {
        std::fill_n(&line_[2 * reach], 2 * reach, 0.0);
        add_corrected(state, 2 * reach);
    }
}

energy_counter::powers energy_counter::take() {
    const double count = std::max(1.0, static_cast<double>(std::exchange(count_, 0)));
    double energy = 0;
    double squared_means = 0;
    for (channel& state : channels_) {
        energy += std::exchange(state.energy, {}).total();
        squared_means += std::pow(std::exchange(state.samples, {}).total() / count, 2);
    }
    return {energy * gain_ / count, squared_means / static_cast<double>(channels_.size())};
}

void energy_counter::reset() {
    count_ = 0;
    std::fill(channels_.begin(), channels_.end(), channel{});
    has_started_ = false;
}

}  // namespace kfft::detail
