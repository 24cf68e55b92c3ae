#include "audio/window_stream.hpp"

#include "fft/vector_math.hpp"

#include <algorithm>
#include <span>
#include <utility>

namespace kfft::detail {
namespace {

constexpr std::size_t downmix_step = 2048;

}  // namespace

window_stream::window_stream(const input_part& input, const framing_part& windows)
    : converter_(input.format), framer_(framing(windows), input.transformed()), input_channels_(input.format.channels),
      first_channel_(input.only_channel.value_or(0)), pre_emphasis_(static_cast<float>(input.pre_emphasis)),
      latest_(input.emphasises_stream ? channels() : 0) {
    if (channels() != input_channels_ && !input.only_channel)
        other_channel_.resize(downmix_step);
}

void window_stream::reset() {
    framer_.reset();
    std::fill(latest_.begin(), latest_.end(), 0.0F);
}

std::size_t window_stream::push(const audio_block& block) {
    const bool mixes = !other_channel_.empty();
    audio_block part = block;
    part.length = std::min({block.length, framer_.make_room(), mixes ? downmix_step : block.length});
    for (unsigned channel = 0; channel < channels(); ++channel)
        all_valid_ &= converter_.convert(part, first_channel_ + channel, framer_.tail(channel));
    if (mixes)
        add_other_channels(part);
    if (part.length != 0)
        emphasise(part.length);
    framer_.commit(part.length);
    return part.length;
}

void window_stream::emphasise(std::size_t count) {
    for (std::size_t channel = 0; channel < latest_.size(); ++channel) {
        float* samples = framer_.tail(channel);
        const float before = std::exchange(latest_[channel], samples[count - 1]);
        pre_emphasise({samples, count}, samples, before, 0, pre_emphasis_);
    }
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
      pre_emphasis_(input.emphasises_stream ? 0 : static_cast<float>(input.pre_emphasis)) {
    if (removes_mean_ || pre_emphasis_ != 0 || window_size_ != windows.fft_size)
        padded_.resize(windows.fft_size);
}

const float* window_conditioner::rewrite(const float* window) {
    const std::span samples(window, window_size_);
    // As in Kaldi, a window's first sample stands in for the one before it.
    pre_emphasise(samples, padded_.data() + offset_, window[0], removes_mean_ ? mean_of(samples) : 0, pre_emphasis_);
    return padded_.data();
}

}  // namespace kfft::detail
