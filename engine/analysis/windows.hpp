#pragma once

#include <kfft/settings.hpp>

#include <vector>

namespace kfft::detail {

/// A window's weights, with the sums that normalization needs. Periodic, but for Povey's; a length of 1 is 1.
struct taper {
    /// Throws kfft::error if the weights add up to nothing.
    taper(window_shape shape, std::size_t size, double kaiser_beta);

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

/// The amplitude factors that an audio spectrum carries.
struct audio_gain {
    audio_gain(const taper& window, const analysis_settings& settings, unsigned rate);

    /// On every bin.
    double overall = 1;
    /// Further, on DC and Nyquist, which have no mirror image.
    double edge = 1;
};

}  // namespace kfft::detail
