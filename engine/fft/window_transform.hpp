#pragma once

#include <cstddef>
#include <span>

namespace kfft::detail {

struct window_setup {
    /// fft-size weights, with the zeros around a shorter window and the normalization already in them.
    std::span<const float> weights;
    /// A further amplitude factor for DC and Nyquist, which have no mirror image.
    float edge_gain = 1;
};

/// Consecutive windows of every channel, where they lie in memory.
struct window_batch {
    const float* first = nullptr;
    std::size_t count = 0;
    std::size_t hop_size = 0;
    std::size_t channel_stride = 0;

    [[nodiscard]] const float* at(std::size_t index, std::size_t channel) const {
        return first + channel * channel_stride + index * hop_size;
    }
};

/// Weights and transforms one window of audio. Each call reads fft-size finite samples and writes fft-size / 2 + 1
/// bins, at any alignment, with no allocation. One thread at a time.
class window_transform {
public:
    virtual ~window_transform() = default;

    /// Interleaved real and imaginary parts.
    virtual void to_complex(const float* samples, float* bins) = 0;
    virtual void to_power(const float* samples, float* bins) = 0;
    /// Equal to to_power followed by power_to_decibels.
    virtual void to_decibels(const float* samples, float* bins) = 0;
    /// Gives the same bytes as to_decibels on each window in turn, with the channels of one window side by side.
    virtual void many_to_decibels(const window_batch& windows, std::size_t channels, float* bins) = 0;
};

}  // namespace kfft::detail
