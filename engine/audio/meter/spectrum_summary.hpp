#pragma once

#include "audio/meter/dc_remover.hpp"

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

/// Summarises one power spectrum after another, between min_freq and max_freq and without DC. One thread at a time.
class summariser {
public:
    explicit summariser(const meter_parts& parts);

    /// Takes what dc_remover::apply() does, and changes the power.
    [[nodiscard]] spectrum_summary summarise(std::span<float> power, double squared_mean, double length);
    /// The spectrum before the next one is silence.
    void reset();

private:
    struct tone {
        /// In bins.
        double place = 0;
        double power = 0;
    };
    /// What the window makes of a tone in two bins.
    struct response {
        /// The amplitude that is measured, as a share of the tone's.
        double gain;
        /// The amplitude in the second bin over that in the first.
        double ratio;
    };
    /// For evenly spaced distances from the first bin. Unlike a parabola, this fits every window.
    using responses = std::array<response, 33>;

    /// The tone that gives this power and this ratio, where the table reaches `span` bins from the first.
    [[nodiscard]] static tone fit(const responses& table, double span, double power, double ratio);
    /// The tone whose highest bin is this one.
    [[nodiscard]] tone tone_at(std::span<const float> power, std::size_t bin) const;
    [[nodiscard]] std::optional<tone> tone_at_nyquist(std::span<const float> power, std::size_t bin) const;
    [[nodiscard]] tone strongest_tone(std::span<const float> power, float highest) const;

    dc_remover dc_;
    bin_grid bins_;
    std::size_t first_bin_;
    std::size_t last_bin_;
    /// What brings the mean power of a tone near DC or Nyquist, in those two bins, into line with other bins.
    double edge_factor_;
    /// The bins to one cycle in a window, or 0 if there are too few of those to tell an edge from its neighbours.
    std::size_t cycle_;
    /// Up to half a bin from the nearest one, which is the one that is measured.
    responses between_bins_{};
    /// Up to a cycle from DC, where a tone's mirror image adds to it. Both bins are measured.
    responses near_dc_{};
    /// The power in the last bin, and one and two cycles under it, of a tone at Nyquist that reads 1.
    std::array<double, 3> at_nyquist_{};
    std::vector<float> earlier_magnitudes_;
    std::vector<float> scratch_;
};

}  // namespace kfft::detail
