#include "audio/audio_synthesiser.hpp"

#include "common/windows.hpp"
#include "fft/errors.hpp"
#include "options/resolve.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace kfft::detail {
namespace {

/// Under this sum of squared weights, a float transform's rounding error is about as large as the sample.
constexpr double least_audio_weight = 1e-12;
/// Where the length is a guess, the sound ends before rounding errors can be heard.
constexpr double least_guessed_weight = 1e-6;

void require_weight_everywhere(const std::vector<double>& window, const framing& layout, bool padded) {
    const std::string hop = "hop-size (" + std::to_string(layout.hop_size) + ")";
    const std::string way_out = "; lower hop-size to " + std::to_string(std::max<std::size_t>(1, window.size() / 4));
    if (layout.hop_size > window.size())
        throw settings_error(hop + " is larger than the window, so the samples between windows have no weight" +
                             way_out);

    // What a sample of the last window gets from that and all windows before. The last hop is the steady state.
    std::vector<double> total(window.size());
    for (std::size_t i = 0; i < window.size(); ++i)
        total[i] = window[i] * window[i] + (i >= layout.hop_size ? total[i - layout.hop_size] : 0);
    const auto has_hole_from = [&](std::size_t first) {
        return *std::min_element(total.begin() + std::ptrdiff_t(first), total.end()) < least_audio_weight;
    };
    if (has_hole_from(std::min(padded ? layout.lead : window.size(), window.size() - layout.hop_size)))
        throw settings_error("with this window, " + hop + " leaves samples with no weight" + way_out);
    if (!padded && has_hole_from(0))
        throw settings_error(
            "with this window, padding=none leaves the first samples with no weight; set padding=zeros");
}

}  // namespace

audio_synthesiser::audio_synthesiser(const analysis_settings& settings, const audio_format& format)
    : audio_synthesiser(format, resolve(settings, format)) {}

audio_synthesiser::audio_synthesiser(const audio_format& format, const analysis_settings& resolved)
    : layout_(resolved), channels_(format.channels), padded_(resolved.padding != padding::none) {
    if (resolved.pre_emphasis != 0)
        throw settings_error("pre-emphasis cannot be undone; set pre-emphasis=0");
    // Each channel has its sums, and its share of a frame that arrives in pieces.
    const std::size_t channel_bytes = layout_.window_size * sizeof(double) + resolved.fft_size * sizeof(float);
    require_memory(double(channel_bytes * (channels_ + 2)) + double(resolved.fft_size) * transform_bytes,
                   size_text(resolved, format));
    window_function window(resolved.window, resolved.window_size, resolved.kaiser_beta);
    require_weight_everywhere(window.weights, layout_, padded_);
    const audio_gain gain(window, resolved, format.rate);
    window_ = std::move(window.weights);
    transform_.emplace(shape{1, resolved.fft_size}, 1 / gain.overall, 1 / gain.edge, resolved);
    sums_.resize((channels_ + 1) * window_.size());
    reset();
}

void audio_synthesiser::reset() {
    if (std::exchange(frames_, 0) != 0)
        std::fill(sums_.begin(), sums_.end(), 0.0);
    read_ = layout_.lead;
    ready_ = 0;
    end_.reset();
}

void audio_synthesiser::add(const std::byte* frame) {
    const std::size_t kept = window_.size() - layout_.hop_size;
    const auto slide_and_add = [&](std::span<double> sums, const auto* values) {
        for (std::size_t i = 0; i < kept; ++i)
            sums[i] = sums[i + layout_.hop_size] + window_[i] * values[i];
        for (std::size_t i = kept; i < sums.size(); ++i)
            sums[i] = window_[i] * values[i];
    };
    ready_ = ++frames_ * layout_.hop_size;
    for (std::size_t channel = 0; channel < channels_; ++channel)
        slide_and_add(row(channel),
                      transform_->run(frame + channel * transform_->stored_size()).data() + layout_.offset);
    slide_and_add(row(channels_), window_.data());
}

void audio_synthesiser::finish() {
    if (frames_ == 0)
        return;
    const std::uint64_t base = (frames_ - 1) * layout_.hop_size;
    const std::uint64_t next_centre = ready_ + layout_.lead;
    if (!padded_) {
        ready_ = base + window_.size();
    } else if (end_) {
        // drop-last-frame takes one frame away, so a stream can be a hop longer than its frames suggest.
        ready_ = next_centre + layout_.hop_size;
    } else {
        ready_ = std::min(next_centre, base + window_.size());
        while (ready_ > read_ && row(channels_)[ready_ - 1 - base] < least_guessed_weight)
            --ready_;
    }
}

std::size_t audio_synthesiser::read(std::span<float> samples) {
    const std::uint64_t until = std::min(ready_, end_.value_or(ready_));
    const std::size_t count = std::min<std::uint64_t>(until - std::min(until, read_), samples.size() / channels_);
    const std::uint64_t first = read_ - (frames_ - 1) * layout_.hop_size;
    const auto weights = row(channels_);
    for (std::size_t i = 0; i < count; ++i) {
        const bool is_covered = first + i < weights.size() && weights[first + i] >= least_audio_weight;
        lost_samples_ |= !is_covered;
        for (std::size_t channel = 0; channel < channels_; ++channel)
            samples[i * channels_ + channel] = is_covered ? float(row(channel)[first + i] / weights[first + i]) : 0;
    }
    read_ += count;
    return count;
}

std::optional<std::string> audio_synthesiser::take_warning() {
    if (lost_samples_ && !std::exchange(warned_, true))
        return "the last samples have no weight in the last window and became silence; lower hop-size";
    return transform_->take_warning();
}

}  // namespace kfft::detail
