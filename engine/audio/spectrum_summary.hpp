#pragma once

#include "audio/source.hpp"

#include <array>
#include <span>
#include <vector>

namespace kfft::detail {

/// A spectrum in a few numbers. All are 0 for silence.
struct spectrum_summary {
    /// The strongest tone, found between the bins.
    double peak_hz = 0;
    float peak_power = 0;
    /// The mean frequency, weighted by power.
    double centroid_hz = 0;
    /// The geometric mean of power over its arithmetic mean: near 0 for a tone and near 1 for white noise.
    double flatness = 0;
    /// The frequency up to which 85% of the power lies.
    double rolloff_hz = 0;
    /// The Euclidean length of the rises in magnitude since the spectrum before.
    double flux = 0;
};

/// Summarises one power spectrum after another, between min_freq and max_freq. One thread at a time.
class summariser {
public:
    explicit summariser(const source_parts& parts);

    /// Takes the power of every bin.
    [[nodiscard]] spectrum_summary summarise(std::span<const float> power);
    /// The spectrum before the next one is silence.
    void reset();

private:
    /// What the window makes of a tone that lies some way from its nearest bin.
    struct response {
        /// The amplitude in the nearest bin, as a share of the tone's.
        double nearest;
        /// The amplitude in the second nearest bin over that in the nearest.
        double ratio;
    };
    /// DC or Nyquist, where a tone and its mirror image are one.
    struct edge {
        double hz;
        /// The nearest bin, and the step to those that show the window's main lobe.
        std::ptrdiff_t bin;
        std::ptrdiff_t step;
        /// The power in those bins for a tone that reads 1.
        std::array<double, 3> powers;
    };
    /// Whether the peak in `bin` is a tone that lies on the edge. If so, it goes into the summary.
    [[nodiscard]] static bool find_peak_at(const edge& at, std::span<const float> power, std::size_t bin,
                                           spectrum_summary& summary);
    void find_peak(std::span<const float> power, std::size_t bin, spectrum_summary& summary) const;

    double step_hz_;
    std::size_t first_bin_;
    /// What brings the mean power of a tone near DC or Nyquist, in those two bins, into line with other bins.
    double edge_factor_;
    bool has_nyquist_bin_;
    /// Those within the frequency limits.
    std::vector<edge> edges_;
    /// For evenly spaced distances from 0 to half a bin. Unlike a parabola, this fits every window.
    std::array<response, 33> responses_{};
    std::vector<float> earlier_magnitudes_;
    std::vector<float> scratch_;
};

}  // namespace kfft::detail
