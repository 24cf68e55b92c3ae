// The audio meter's figures. Messages, JSON, CSV and the C interface all follow from the rows in figure_table.cpp.
#pragma once

#include "audio/meter/spectrum_summary.hpp"
#include "audio/meter/tone_finder.hpp"

#include <kfft/figures.hpp>

namespace kfft::detail {

/// What the parts of a meter have found in one reading.
struct meter_findings {
    double level = 0;
    double leq = 0;
    spectrum_summary spectrum{};
    /// The spectrum's peak_power in `unit`.
    float peak_level = 0;
    double cutoff = 0;
};

/// Figures that own their curves. It can be moved, but a copy would borrow the curves.
class figure_list {
public:
    std::vector<figure> rows;

    void add_curve(figure row, std::vector<float> values);

private:
    std::vector<std::vector<float>> curves_;
};

void list_figures(const meter_findings& found, std::vector<figure>& figures);
/// With several channels, each figure is a curve over them.
[[nodiscard]] figure_list list_figures(std::span<const tone_figures> channels);
[[nodiscard]] figure_list list_figures(const found_delay& delay, double rate, transfer_curves curves);

}  // namespace kfft::detail
