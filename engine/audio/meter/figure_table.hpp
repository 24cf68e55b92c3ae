// The audio meter's figures. Messages, JSON, CSV and the C interface all follow from these rows.
#pragma once

#include "audio/meter/spectrum_summary.hpp"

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

/// The order is that of the command's columns, so a new row goes last.
inline void list_figures(const meter_findings& found, std::vector<figure>& figures) {
    using enum figure_type;
    figures = {
        {"level", "dB", number, found.level},
        {"peak-frequency", "Hz", number, found.spectrum.peak_hz},
        {"peak-level", "unit", number, found.peak_level},
        {"centroid", "Hz", number, found.spectrum.centroid_hz},
        {"flatness", "", number, found.spectrum.flatness},
        {"rolloff", "Hz", number, found.spectrum.rolloff_hz},
        {"flux", "", number, found.spectrum.flux},
        {"leq", "dB", number, found.leq},
        {"cutoff", "Hz", whole_number, found.cutoff},
    };
}

}  // namespace kfft::detail
