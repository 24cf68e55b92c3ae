#include "audio/meter/energy_counter.hpp"

#include "fft/cpu/instruction_set.hpp"
#include "fft/denormal_guard.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstring>
#include <numbers>
#include <numeric>
#include <utility>

namespace kfft::detail {
namespace {

constexpr std::size_t longest_piece = 1024;

}  // namespace

template <bool Squares>
void energy_counter::running_sum<Squares>::add(std::span<const float> values) {
    constexpr std::size_t ways = std::tuple_size_v<decltype(parts_)>;
    const auto add_singly = [this](std::span<const float> few) {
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
    : gain_(2 * input.gain * input.gain / input.transformed()),
      kernels_(cpu::find_instruction_set(backend_kind::automatic).floats), channels_(input.transformed()) {
    if (curve != weighting_curve::none)
        design(curve, input.format.rate);
}

void energy_counter::design(weighting_curve curve, double rate) {
    simd::high_pass_pair high_pass{curve == weighting_curve::a ? 4U : 2U, {}, {}};
    for (std::size_t section = 0; section < high_pass.sections; ++section)
        high_pass.poles[section] = std::exp(-2 * std::numbers::pi * weighting_corners[section] / rate);
    high_passes_.assign((channels_.size() + 1) / 2, high_pass);
    // What is left is smooth, so a few terms of its cosine series follow it up to half the rate. The bilinear transform
    // of the whole curve would be more than 1 dB short at 10 kHz.
    constexpr int points = 512;
    std::array<double, reach + 1> taps{};
    for (int point = 0; point < points; ++point) {
        const double angle = std::numbers::pi * (point + 0.5) / points;
        const std::complex<double> delay = std::polar(1.0, -angle);
        double rest = std::sqrt(weighting_part{curve}.power_gain(angle * rate / (2 * std::numbers::pi)));
        for (const double pole : std::span(high_pass.poles, high_pass.sections))
            rest *= std::abs(1.0 - pole * delay) / std::abs(1.0 - delay);
        for (std::size_t tap = 0; tap <= reach; ++tap)
            taps[tap] += rest * std::cos(angle * static_cast<double>(tap)) / points;
    }
    std::ranges::transform(taps, correction_.begin(), [](double tap) { return static_cast<float>(tap); });
    lines_.fill(aligned_floats(2 * reach + longest_piece));
}

void energy_counter::push(padded_sound& sound, std::int64_t first, std::size_t count) {
    const denormal_guard guard;
    for (std::size_t done = 0; done < count; done += longest_piece, has_started_ = true) {
        const std::size_t length = std::min(longest_piece, count - done);
        for (std::size_t index = 0; index < channels_.size(); ++index) {
            const std::span piece(sound.at(index, first) + done, length);
            channels_[index].samples.add(piece);
            if (high_passes_.empty())
                channels_[index].energy.add(piece);
        }
        add_weighted(sound, first + static_cast<std::int64_t>(done), length);
    }
    count_ += count;
}

void energy_counter::add_weighted(padded_sound& sound, std::int64_t first, std::size_t count) {
    for (std::size_t pair = 0; pair < high_passes_.size(); ++pair) {
        const std::size_t members = std::min<std::size_t>(2, channels_.size() - 2 * pair);
        const float* const in[]{sound.at(2 * pair, first), sound.at(2 * pair + members - 1, first)};
        float* const out[]{&lines_[0][2 * reach], &lines_[1][2 * reach]};
        // A stream may start in the middle of a sound, and the step from silence would outweigh a bass tone.
        for (std::size_t member = 0; member < 2 && !has_started_; ++member)
            high_passes_[pair].before[0][member] = *in[member];
        kernels_.pass_highs(in, count, high_passes_[pair], out);
        for (std::size_t member = 0; member < members; ++member)
            add_corrected(channels_[2 * pair + member], lines_[member].data(), count);
    }
}

void energy_counter::add_corrected(channel& state, float* line, std::size_t count) {
    std::ranges::copy(state.recent, line);
    alignas(64) std::array<float, longest_piece> corrected;
    kernels_.correct_weighting(line, count, correction_.data(), corrected.data());
    state.energy.add({corrected.data(), count});
    std::copy_n(line + count, state.recent.size(), state.recent.begin());
}

void energy_counter::finish() {
    if (high_passes_.empty())
        return;
    for (channel& state : channels_) {
        std::fill_n(&lines_[0][2 * reach], 2 * reach, 0.0F);
        add_corrected(state, lines_[0].data(), 2 * reach);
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
    for (simd::high_pass_pair& pair : high_passes_)
        std::memset(pair.before, 0, sizeof pair.before);
    has_started_ = false;
}

}  // namespace kfft::detail
