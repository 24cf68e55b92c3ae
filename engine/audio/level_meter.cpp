#include "audio/level_meter.hpp"

#include "common/windows.hpp"
#include "fft/errors.hpp"
#include "options/resolve.hpp"

#include <algorithm>
#include <cmath>

namespace kfft::detail {
namespace {

analysis_settings resolve_for_meter(analysis_settings settings, const audio_format& format, double interval) {
    if (settings.unit == unit::phase || settings.unit == unit::complex)
        throw settings_error("a meter averages power, so unit must be db, magnitude or power");
    settings.padding = padding::zeros;
    analysis_settings resolved = resolve(settings, format);
    if (settings.hop_size == 0)
        resolved.hop_size = std::min(resolved.hop_size, static_cast<std::size_t>(interval));
    // Beside the analysis, each channel has a frame of power, its sums in double, and levels here and in the message.
    const double channels = output_channels(resolved, format);
    require_memory(working_memory(resolved, format) + static_cast<double>(resolved.fft_size) * channels * 10,
                   size_text(resolved, format));
    return resolved;
}

analysis_settings power_of_every_bin(analysis_settings settings) {
    settings.unit = unit::power;
    settings.freq_scale = freq_scale::linear;
    settings.bands = 0;
    settings.min_freq = settings.max_freq = 0;
    return settings;
}

}  // namespace

level_meter::level_meter(const analysis_settings& settings, const audio_format& format, double interval,
                         checkpoint check)
    : settings_(resolve_for_meter(settings, format, interval)), interval_(interval), input_channels_(format.channels),
      checkpoint_(std::move(check)), analyser_(power_of_every_bin(settings_), format),
      bands_(settings_, format.rate,
             window_function(settings_.window, settings_.window_size, settings_.kaiser_beta)
                 .noise_bandwidth(settings_.fft_size)),
      scale_(settings_), summariser_(settings_, format.rate), frame_(analyser_.frame_size()), sums_(frame_.size()),
      channel_power_(bands_.input_size()), mean_power_(analyser_.frequencies().size()) {
    reading_.levels.resize(channels() * bands_.size());
}

std::size_t level_meter::push(const audio_block& block) {
    const std::size_t taken = analyser_.push(block);
    samples_ += taken;
    checkpoint_.pass(taken * input_channels_);
    return taken;
}

void level_meter::finish() {
    analyser_.finish();
    finished_ = true;
}

const level_meter::reading* level_meter::next() {
    const auto end = static_cast<std::uint64_t>(std::llround(static_cast<double>(readings_ + 1) * interval_));
    // The last interval also takes a frame that is centred on the stream's very end.
    const bool may_be_last = end >= samples_;
    while ((frames_ * settings_.hop_size < end || (may_be_last && finished_)) && analyser_.next(frame_)) {
        std::transform(sums_.begin(), sums_.end(), frame_.begin(), sums_.begin(), std::plus{});
        ++frames_;
        ++summed_;
        checkpoint_.pass(settings_.fft_size * input_channels_);
    }
    const bool complete = finished_ ? reading_.end < samples_ : !may_be_last && frames_ * settings_.hop_size >= end;
    if (!complete)
        return nullptr;
    reading_.start = reading_.end;
    reading_.end = std::min(end, samples_);
    ++readings_;
    take_reading();
    checkpoint_.pass(sums_.size());
    return &reading_;
}

void level_meter::take_reading() {
    const std::size_t bins = mean_power_.size();
    std::fill(mean_power_.begin(), mean_power_.end(), 0.0F);
    // An interval that is shorter than the hop may hold no centre, and then shows the frame before.
    if (summed_ == 0)
        std::copy(frame_.begin(), frame_.end(), sums_.begin());
    const double per_frame = 1 / static_cast<double>(std::max<std::uint64_t>(summed_, 1));
    const float per_channel = 1 / static_cast<float>(channels());
    for (std::size_t channel = 0; channel < channels(); ++channel) {
        for (std::size_t bin = 0; bin < bins; ++bin) {
            channel_power_[bin] = static_cast<float>(sums_[channel * bins + bin] * per_frame);
            mean_power_[bin] += channel_power_[bin] * per_channel;
        }
        bands_.apply(channel_power_.data(), &reading_.levels[channel * bands_.size()]);
    }
    std::fill(sums_.begin(), sums_.end(), 0.0);
    summed_ = 0;

    scale_.from_power(reading_.levels);
    reading_.summary = summariser_.summarise(mean_power_);
    reading_.peak_level = reading_.summary.peak_power;
    scale_.from_power({&reading_.peak_level, 1});
}

void level_meter::reset() {
    analyser_.reset();
    summariser_.reset();
    std::fill(sums_.begin(), sums_.end(), 0.0);
    reading_.end = samples_ = frames_ = summed_ = readings_ = 0;
    finished_ = false;
}

}  // namespace kfft::detail
