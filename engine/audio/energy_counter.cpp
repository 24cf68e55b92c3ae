#include "audio/energy_counter.hpp"

#include "fft/denormal_guard.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>
#include <utility>

namespace kfft::detail {
namespace {

constexpr std::size_t longest_piece = 1024;

}  // namespace

energy_counter::energy_counter(const input_part& input, weighting_curve curve)
    : stream_(input, {.fft_size = 1, .window_size = 1, .hop_size = 1, .edges = padding::none}),
      gain_(2 * input.gain * input.gain / input.transformed()), channels_(input.transformed()) {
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

void energy_counter::push(audio_block block) {
    const denormal_guard guard;
    while (block.length != 0) {
        const std::size_t taken = stream_.push(block);
        block.offset += taken;
        block.length -= taken;
        for (window_batch piece; (piece = stream_.take(longest_piece)).count != 0; has_started_ = true)
            for (std::size_t index = 0; index < channels_.size(); ++index) {
                channel& state = channels_[index];
                if (!poles_.empty()) {
                    add_weighted(state, piece.at(0, index), piece.count);
                    continue;
                }
                // In the order of the samples, so that how they are cut changes no bit.
                for (const float sample : std::span(piece.at(0, index), piece.count))
                    state.energy += double{sample} * sample;
            }
    }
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
    for (std::size_t centre = reach; centre < reach + count; ++centre) {
        double value = correction_[0] * line_[centre];
        for (std::size_t tap = 1; tap <= reach; ++tap)
            value += correction_[tap] * (line_[centre - tap] + line_[centre + tap]);
        state.energy += value * value;
    }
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

double energy_counter::take() {
    double total = 0;
    for (channel& state : channels_)
        total += std::exchange(state.energy, 0);
    return total * gain_;
}

void energy_counter::reset() {
    stream_.reset();
    std::fill(channels_.begin(), channels_.end(), channel{});
    has_started_ = false;
}

}  // namespace kfft::detail
