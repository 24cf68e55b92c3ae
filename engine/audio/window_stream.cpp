#include "audio/window_stream.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace kfft::detail {
namespace {

constexpr std::size_t downmix_step = 2048;

float mean_of(std::span<const float> samples) {
    std::array<double, 8> sums{};
    std::size_t i = 0;
    for (; i + sums.size() <= samples.size(); i += sums.size())
        for (std::size_t lane = 0; lane < sums.size(); ++lane)
            sums[lane] += samples[i + lane];
    for (; i < samples.size(); ++i)
        sums[0] += samples[i];
    return static_cast<float>(std::accumulate(sums.begin(), sums.end(), 0.0) / static_cast<double>(samples.size()));
}

}  // namespace

window_stream::window_stream(const analysis_settings& resolved, const audio_format& format)
    : converter_(format),
      framer_(framing(resolved), resolved.channel_mode == channel_mode::downmix ? 1 : format.channels),
      input_channels_(format.channels), remove_mean_(resolved.detrend == detrend::mean),
      pre_emphasis_(static_cast<float>(resolved.pre_emphasis)) {
    if (remove_mean_ || pre_emphasis_ != 0 || resolved.window_size != resolved.fft_size)
        frame_.resize(resolved.fft_size);
    if (channels() != input_channels_)
        other_channel_.resize(downmix_step);
}

std::size_t window_stream::push(const audio_block& block) {
    const bool mixes = !other_channel_.empty();
    audio_block part = block;
    part.length = std::min({block.length, framer_.make_room(), mixes ? downmix_step : block.length});
    for (unsigned channel = 0; channel < channels(); ++channel)
        all_valid_ &= converter_.convert(part, channel, framer_.tail(channel));
    if (mixes)
        add_other_channels(part);
    framer_.commit(part.length);
    return part.length;
}

void window_stream::add_other_channels(const audio_block& block) {
    float* mix = framer_.tail(0);
    for (unsigned channel = 1; channel < input_channels_; ++channel) {
        all_valid_ &= converter_.convert(block, channel, other_channel_.data());
        const float scale = channel + 1 == input_channels_ ? 1.0F / static_cast<float>(input_channels_) : 1;
        std::transform(mix, mix + block.length, other_channel_.data(), mix,
                       [scale](float sum, float sample) { return (sum + sample) * scale; });
    }
}

const float* window_stream::samples(std::size_t channel) {
    const auto window = framer_.window(channel);
    if (frame_.empty())
        return window.data();

    float* out = frame_.data() + layout().offset;
    const float mean = remove_mean_ ? mean_of(window) : 0;
    const float emphasis = pre_emphasis_;
    // As in Kaldi, a window's first sample stands in for the one before it.
    out[0] = (window[0] - mean) * (1 - emphasis);
    for (std::size_t i = 1; i < window.size(); ++i)
        out[i] = (window[i] - mean) - emphasis * (window[i - 1] - mean);
    return frame_.data();
}

std::optional<std::string> window_stream::take_warning() {
    if (all_valid_ || warned_)
        return std::nullopt;
    warned_ = true;
    return "the audio has samples that are NaN, infinite or beyond ±1e6; they count as silence";
}

}  // namespace kfft::detail
