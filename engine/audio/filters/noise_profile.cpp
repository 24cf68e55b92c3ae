#include "audio/filters/noise_profile.hpp"

#include "common/windows.hpp"
#include "fft/denormal_guard.hpp"
#include "options/audio_parts.hpp"
#include "options/limits.hpp"

#include <kfft/audio_clip_resampler.hpp>

#include <cmath>
#include <numeric>

namespace kfft::detail {
namespace {

std::size_t frame_size_for(double rate) {
    return std::size_t{1} << std::clamp(std::lround(std::log2(0.046 * rate)), 6L, 16L);
}

std::vector<float> at_rate(std::span<const float> samples, double rate, double new_rate) {
    audio_clip_resampler resampler({}, {rate, 1, native_floats}, new_rate);
    require_memory(double(resampler.new_length(samples.size())) * sizeof(float), "the noise at the sound's rate");
    std::vector<float> resampled(resampler.new_length(samples.size()));
    const void* const first[] = {samples.data()};
    resampler.resample({first, 0, samples.size()}, resampled);
    return resampled;
}

/// A bin that a short recording has measured too low would whistle. It is raised toward the mean on its lower side,
/// which no hum beside it lifts, and only as far as chance explains, which spares the gaps in a buzz.
double raised(std::span<const double> sums, std::size_t bin, double most_factor) {
    constexpr std::size_t reach = 8;
    const auto mean = [&](std::span<const double> side) {
        return side.empty() ? INFINITY : std::accumulate(side.begin(), side.end(), 0.0) / double(side.size());
    };
    const double below = mean(sums.first(bin).last(std::min(bin, reach)));
    const double above = mean(sums.subspan(bin + 1, std::min(sums.size() - bin - 1, reach)));
    return std::clamp(std::min(below, above), sums[bin], sums[bin] * most_factor);
}

}  // namespace

noise_frames::noise_frames(double sample_rate)
    : rate(sample_rate), size(frame_size_for(rate)), hop(size / 4), bins(padded_bins(size)) {
    const window_function hann(window_shape::hann, size, 0);
    for (const double weight : hann.weights) {
        analysis.push_back(static_cast<float>(weight / hann.sum));
        synthesis.push_back(static_cast<float>(weight * hann.sum * double(hop) / hann.sum_of_squares));
    }
}

noise_levels::noise_levels(const noise_frames& frames, unsigned channels)
    : power(channels, frames.bins), weights(channels, frames.bins) {}

void noise_levels::set(unsigned channel, std::size_t bin, double value) {
    value = std::max(value, 1e-36);
    power[channel][bin] = static_cast<float>(value);
    weights[channel][bin] = static_cast<float>(1 / value);
}

noise_profile::noise_profile(const noise_frames& frames, unsigned channels)
    : whole(frames, channels), cut(frames, channels) {}

noise_profile::noise_profile(const noise_frames& frames, unsigned channels, const recording& noise)
    : noise_profile(frames, channels) {
    if (noise.channels() != 1 && noise.channels() != channels)
        throw settings_error("the noise has " + std::to_string(noise.channels()) + " channels and the sound has " +
                             std::to_string(channels) + "; a noise needs one for all, or one for each");
    require_near_rates("the noise's rate", noise.rate(), frames.rate);
    std::vector<std::vector<float>> resampled(noise.channels());
    std::vector<std::span<const float>> lines;
    for (unsigned channel = 0; channel < noise.channels(); ++channel) {
        lines.push_back(noise.channel(channel));
        if (noise.rate() != frames.rate)
            lines.back() = resampled[channel] = at_rate(lines.back(), noise.rate(), frames.rate);
    }
    if (lines.front().size() < frames.size)
        throw settings_error("the noise lasts " + number_text(std::floor(1e3 * double(noise.length()) / noise.rate())) +
                             " ms, and at least " + number_text(std::ceil(1e3 * double(frames.size) / frames.rate)) +
                             " ms are needed; half a second or more works best");

    const denormal_guard guard;
    noise_learner learner(frames, noise.channels(), cpu::find_instruction_set(backend_kind::automatic));
    for (unsigned channel = 0; channel < noise.channels(); ++channel)
        for (std::size_t first = 0; first + frames.size <= lines[channel].size(); first += frames.hop)
            learner.add(channel, &lines[channel][first]);
    learner.finish(*this, channels);
}

noise_learner::noise_learner(const noise_frames& frames, unsigned channels, const cpu::instruction_set& set)
    : frames_(frames), bins_(frames.size / 2 + 1), channels_(channels),
      forward_(cpu::make_real_fft<float>(set, frames.size, 1)), half_window_(frames.analysis), power_(1, frames.bins),
      sums_(channels * bins_), half_sums_(sums_.size()) {
    std::fill_n(half_window_.begin(), frames.size / 2, 0.0F);
}

void noise_learner::add(unsigned channel, const float* samples) {
    add_power(samples, frames_.analysis, &sums_[channel * bins_]);
    add_power(samples, half_window_, &half_sums_[channel * bins_]);
    ++count_;
}

void noise_learner::add_power(const float* samples, const aligned_floats& window, double* sums) {
    forward_->forward(samples, window.data(), 1, simd::bin_form::power, power_[0]);
    vectorised([&] { std::transform(sums, sums + bins_, power_[0], sums, std::plus{}); });
}

void noise_learner::finish(noise_profile& profile, unsigned profile_channels) {
    const auto count = static_cast<double>(count_) / channels_;
    // The fewer the frames, the less sure their mean is, and the more of a margin it gets.
    const double most_factor = std::exp(6 / std::sqrt(count));
    const double scale = (1 + 4 / count) / count;
    // A cut may fall on a peak of the hum.
    constexpr double cut_margin = 3;
    for (unsigned channel = 0; channel < profile_channels; ++channel) {
        const std::size_t first = channel % channels_ * bins_;
        for (std::size_t bin = 0; bin < bins_; ++bin) {
            const double power = raised(std::span(sums_).subspan(first, bins_), bin, most_factor) * scale;
            profile.whole.set(channel, bin, power);
            profile.cut.set(channel, bin, std::max(power, cut_margin * half_sums_[first + bin] * scale));
        }
    }
    profile.is_known = true;
    std::ranges::fill(sums_, 0.0);
    std::ranges::fill(half_sums_, 0.0);
    count_ = 0;
}

}  // namespace kfft::detail
