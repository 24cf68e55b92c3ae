// To add a window: name it in window_shape, and give it a row in windows.cpp.
#pragma once

#include <kfft/option_keys.hpp>

#include <span>
#include <vector>

namespace kfft::detail {

struct window_row {
    window_shape kind;
    /// In properties and caps, in a picture's caption, and in gst-inspect.
    const char* name;
    const char* title;
    const char* help;
    /// At a position from 0 to 0.5, which is the centre.
    double (*weight)(double position, double beta);
    /// If so, the weights are divided by the centre's.
    bool takes_beta = false;
    /// Otherwise it is periodic.
    bool is_symmetric = false;
};

[[nodiscard]] std::span<const window_row> windows();
/// Throws kfft::error for a value that names no window.
[[nodiscard]] KFFT_EXPORT const window_row& row_of(window_shape);

/// The function that Kaiser's window is made of.
[[nodiscard]] double bessel_i0(double x);

/// How the windows of some audio tools depart from the usual ones.
struct window_variant {
    bool is_symmetric = false;
    /// Adds this many times 1 - cos(2x), which moves the constant of Blackman's window.
    double second_harmonic = 0;

    [[nodiscard]] double added_at(double position) const;
    friend bool operator==(const window_variant&, const window_variant&) = default;
};

/// A window's weights, with the sums that normalization needs. A length of 1 is 1.
struct window_function {
    /// Throws kfft::error if the weights add up to nothing.
    window_function(window_shape shape, std::size_t size, double kaiser_beta, window_variant variant = {});

    /// How many bins of a transform of this size a tone's power spreads over.
    [[nodiscard]] double noise_bandwidth(std::size_t fft_size) const {
        return static_cast<double>(fft_size) * sum_of_squares / (sum * sum);
    }
    /// The amplitude factor of a normalization for one side of a spectrum, with density per cycle per sample.
    [[nodiscard]] double gain(normalization kind) const;
    [[nodiscard]] std::vector<float> scaled(double factor) const;

    std::vector<double> weights;
    double sum = 0;
    double sum_of_squares = 0;
};

}  // namespace kfft::detail
