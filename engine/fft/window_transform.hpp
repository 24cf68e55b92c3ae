#pragma once

#include "fft/read_ahead.hpp"
#include "fft/vector_math.hpp"

#include <cstddef>
#include <span>
#include <vector>

namespace kfft::detail {

/// Complex bins are interleaved. Decibels are those that the backend's host_kernels() give of the power.
enum class spectrum_form { power, decibels, complex };

struct window_place {
    /// Finite, at any alignment.
    const float* samples = nullptr;
    /// Which of the transform's shapes weights it.
    std::size_t shape = 0;
    /// It is taken from the samples, if they are detrended.
    double mean = 0;
};

/// How a window's samples become the input of its transform.
struct window_conditioning {
    std::size_t fft_size = 0;
    std::size_t window_size = fft_size;
    /// The zeros in front of a shorter window.
    std::size_t offset = 0;
    bool removes_mean = false;
    float pre_emphasis = 0;

    [[nodiscard]] bool changes_nothing() const { return window_size == fft_size && !removes_mean && pre_emphasis == 0; }
    /// The row has fft_size values. Those around the window are left as they are.
    void write(const window_place& window, float* row) const {
        // As in Kaldi, a window's first sample stands in for the one before it.
        pre_emphasise({window.samples, window_size}, row + offset, window.samples[0], window.mean, pre_emphasis);
    }
};

struct window_setup {
    window_conditioning input;
    /// One shape or several, each of window_size weights with the normalization in them.
    std::span<const float> weights;
    /// A further amplitude factor for DC and Nyquist, which have no mirror image.
    float edge_gain = 1;
    /// How many neighbouring windows add their power into one spectrum. Complex bins need 1.
    std::size_t summed = 1;

    [[nodiscard]] std::size_t bin_count() const { return input.fft_size / 2 + 1; }
    /// Each shape between the zeros that make it as long as the transform.
    [[nodiscard]] std::vector<float> padded_weights() const;
};

/// Conditions, weights and transforms windows of audio, with no allocation. How they are cut into calls changes no
/// byte. One thread at a time.
class window_transform {
public:
    virtual ~window_transform() = default;

    /// Writes spectra that lie `stride` floats apart, at any alignment; decibels have no gaps. The CPU tells `ahead` of
    /// each that it writes.
    virtual void run(std::span<const window_place> windows, spectrum_form form, float* spectra, std::size_t stride,
                     read_ahead* ahead = nullptr) = 0;
    /// How many spectra are worth one call: what stays in the CPU's cache, or what takes one trip to a device.
    [[nodiscard]] virtual std::size_t best_count() const = 0;
};

}  // namespace kfft::detail
