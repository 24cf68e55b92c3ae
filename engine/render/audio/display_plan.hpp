#pragma once

#include "audio/spectra.hpp"
#include "render/chart/frequency_grid.hpp"
#include "render/chart/palette.hpp"

namespace kfft::render {

/// The lowest and the highest sample rate in a picture.
struct rate_range {
    unsigned lowest = 0;
    unsigned highest = 0;
};

/// The analysis that a picture needs, and what its axes show.
struct display_plan {
    /// `room` is the size that the panels share. The frequency axis is made for the highest of the rates. Throws
    /// kfft::error.
    display_plan(const option_set& options, const audio_format& input, const picture_format& room, rate_range rates);

    picture_settings picture;
    /// Whether each channel is to have a panel, however many the input has just now.
    bool keeps_channels_apart;
    /// The bands as they are asked for. A count of 0 stands for bins, which are drawn along the scale.
    detail::band_part shown;
    /// They give power or phase: of bands if the picture has them, else of every bin, so that the axis can change
    /// without the analysis.
    detail::spectra_parts spectra;
    /// The picture's frequency axis.
    axis frequency;
    /// The levels that the view shows unless the user sets them.
    value_range levels;
    /// Facts about the source and the analysis, for the legend.
    std::vector<std::string> caption;
    std::string level_unit;

    [[nodiscard]] bool shows_phase() const { return spectra.scale.unit == unit::phase; }
    [[nodiscard]] frequency_grid grid() const;
    /// The seconds from one spectrum to the next.
    [[nodiscard]] double step() const {
        return static_cast<double>(spectra.layout.timing.hop_size) / spectra.source.rate();
    }
};

}  // namespace kfft::render
