#include "audio/stft/window_stream.hpp"

#include "fft/vector_math.hpp"

#include <algorithm>
#include <span>
#include <utility>

namespace kfft::detail {
namespace {

/// A window of such samples has a power that a float can hold.
float largest_for(const input_part& input, const framing_part& windows, bool has_headroom) {
    // Pre-emphasis and a window with negative weights may each double an amplitude.
    const double growth = has_headroom ? 8 : static_cast<double>(windows.fft_size);
    const double largest = 0x1p61 / (input.gain * growth);
    return static_cast<float>(std::clamp<double>(largest, 1e6, largest_sample));
}

}  // namespace

window_stream::window_stream(const input_part& input, const framing_part& windows, const warning_list& warnings,
                             bool has_headroom)
    : mixer_(input, warnings, largest_for(input, windows, has_headroom)),
      framer_(framing(windows), input.transformed()), ahead_(input.format, windows.hop_size),
      pre_emphasis_(static_cast<float>(input.pre_emphasis)), last_samples_(input.emphasises_stream ? channels() : 0) {}

void window_stream::reset() {
    framer_.reset();
    latest_windows_ = {};
    std::fill(last_samples_.begin(), last_samples_.end(), 0.0F);
}

std::size_t window_stream::push(const audio_block& block) {
    audio_block part = block;
    part.length = std::min(block.length, framer_.make_room());
    for (unsigned channel = 0; channel < channels(); ++channel)
        mixer_.read(part, channel, framer_.tail(channel));
    if (part.length != 0)
        emphasise(part.length);
    framer_.commit(part.length);
    ahead_.follow(block, part.length);
    return part.length;
}

void window_stream::emphasise(std::size_t count) {
    for (std::size_t channel = 0; channel < last_samples_.size(); ++channel) {
        float* samples = framer_.tail(channel);
        const float before = std::exchange(last_samples_[channel], samples[count - 1]);
        pre_emphasise({samples, count}, samples, before, 0, pre_emphasis_);
    }
}

window_conditioning conditioning_of(const input_part& input, const framing_part& windows) {
    return {.fft_size = windows.fft_size,
            .window_size = windows.window_size,
            .offset = framing(windows).offset,
            .removes_mean = input.removes_mean,
            .pre_emphasis = input.emphasises_windows() ? static_cast<float>(input.pre_emphasis) : 0};
}

}  // namespace kfft::detail
