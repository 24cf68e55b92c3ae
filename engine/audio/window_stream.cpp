#include "audio/window_stream.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <span>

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

window_stream::window_stream(const input_part& input, const framing_part& windows)
    : converter_(input.format), framer_(framing(windows), input.transformed()), input_channels_(input.format.channels) {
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

std::optional<std::string> window_stream::take_warning() {
    if (all_valid_ || warned_)
        return std::nullopt;
    warned_ = true;
    return "the audio has samples that are NaN, infinite or beyond ±1e6; they count as silence";
}

window_conditioner::window_conditioner(const input_part& input, const framing_part& windows)
    : window_size_(windows.window_size), offset_(framing(windows).offset), removes_mean_(input.removes_mean),
      pre_emphasis_(static_cast<float>(input.pre_emphasis)) {
    if (removes_mean_ || pre_emphasis_ != 0 || window_size_ != windows.fft_size)
        padded_.resize(windows.fft_size);
}

const float* window_conditioner::rewrite(const float* window) {
    float* out = padded_.data() + offset_;
    const float mean = removes_mean_ ? mean_of({window, window_size_}) : 0;
    const float emphasis = pre_emphasis_;
    // As in Kaldi, a window's first sample stands in for the one before it.
    out[0] = (window[0] - mean) * (1 - emphasis);
    for (std::size_t i = 1; i < window_size_; ++i)
        out[i] = (window[i] - mean) - emphasis * (window[i - 1] - mean);
    return padded_.data();
}

}  // namespace kfft::detail
