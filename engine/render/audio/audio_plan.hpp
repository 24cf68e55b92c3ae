#pragma once

#include "render/audio/audio_painter.hpp"
#include "render/audio/spectrum_source.hpp"
#include "render/chart/axis.hpp"
#include "render/chart/palette.hpp"

namespace kfft::render {

/// The analysis that a picture needs.
struct audio_plan {
    /// `highest_rate` is the sample rate that the frequency axis is made for. Throws kfft::error.
    audio_plan(const audio_painter::setup&, unsigned highest_rate);

    /// Resolved, and giving power, or complex values for phase: of bands if the picture has them, else of every bin, so
    /// that the axis can change without the analysis.
    analysis_settings analysis;
    audio_format input;
    bool reassign;
    /// The power under which a phase is not shown; 0 for levels.
    double least_power = 0;
    /// The levels that the view shows unless the user sets them.
    value_range levels;
    /// What the source's bands or cells fill; left at its default where it gives bins.
    axis source_extent;
    spectrum_shape spectra;
    /// The picture's frequency axis.
    axis frequency;

    [[nodiscard]] bool shows_phase() const { return analysis.unit == unit::complex; }
    [[nodiscard]] bool has_same_source(const audio_plan& other) const {
        return analysis == other.analysis && input == other.input && reassign == other.reassign &&
               source_extent == other.source_extent && least_power == other.least_power;
    }
};

}  // namespace kfft::render
