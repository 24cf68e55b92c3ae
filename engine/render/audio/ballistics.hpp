#pragma once

#include "render/chart/frequency_grid.hpp"
#include "render/chart/history.hpp"

namespace kfft::render {

/// Levels that rise at once and fall at a steady rate, and peaks that wait before they fall. All in seconds, so that
/// neither the hop nor the frame rate changes the look. One thread at a time.
class ballistics {
public:
    /// `fall_rate` is in dB a second, and may be infinite.
    ballistics(std::size_t size, double fall_rate, double hold);

    void clear();
    /// Continues from another's levels.
    void adopt(const ballistics& earlier, const regridder&, std::size_t panels);
    void add(const timed_values& spectrum);

    /// The powers as they are at `now`.
    void read_levels(double now, std::span<float> out) const;
    void read_peaks(double now, std::span<float> out) const;

private:
    /// The share of power that is left after falling for this long.
    [[nodiscard]] float left_after(double seconds) const;
    [[nodiscard]] float peak_after(std::size_t index, double seconds, float left_after_all) const;

    double fall_rate_;
    double hold_;
    double time_ = 0;
    std::vector<float> latest_;
    std::vector<float> levels_;
    std::vector<float> peaks_;
    /// When each peak starts to fall.
    std::vector<double> releases_;
};

}  // namespace kfft::render
