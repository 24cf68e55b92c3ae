#pragma once

#include <kfft/option_keys.hpp>

#include <compare>

namespace kfft::detail {

/// A windowed sinc, with time in samples of its input.
struct sinc_filter {
    /// The filter with which that library takes one rate to the other.
    [[nodiscard]] static sinc_filter of(resampler_style style, unsigned rate, unsigned new_rate);
    /// Interpolates, to -110 dB, a signal that fills no more than this share of the frequencies.
    [[nodiscard]] static sinc_filter interpolator(double filled);

    /// Twice the cut-off, as a share of the rate.
    double width = 1;
    /// The window runs from -reach to reach.
    double reach = 1;
    /// Of a Kaiser window. With 0, the window is Hann's.
    double beta = 0;
    double gain = 1;

    [[nodiscard]] double at(double time) const;
    /// A value from sample n up to sample n + 1 reads the samples from n + 1 - side to n + side.
    [[nodiscard]] long side() const;
    friend auto operator<=>(const sinc_filter&, const sinc_filter&) = default;  // NOLINT(modernize-use-nullptr)
};

}  // namespace kfft::detail
