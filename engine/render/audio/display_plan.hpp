#pragma once

#include "audio/chain.hpp"
#include "render/chart/frequency_grid.hpp"
#include "render/chart/views.hpp"

namespace kfft::render {

/// The lowest and the highest sample rate in a picture.
struct rate_range {
    double lowest = 0;
    double highest = 0;
};

/// Whether the picture is that of a test tone, with its figures.
[[nodiscard]] inline bool shows_tone(const option_set& options) {
    return options[opt::view] == view_kind::average && options[opt::figures] == figure_set::tone;
}

/// The analysis that a picture needs, and what its axes show.
struct display_plan {
    /// `room` is the size that the panels share. The frequency axis is made for the highest of the rates. Throws
    /// kfft::error.
    display_plan(const option_set& options, const audio_format& input, const picture_format& room, rate_range rates);

    const view_row& view;
    /// Whether each channel is to have a panel, however many the input has just now.
    bool keeps_channels_apart;
    /// Its bands are as they are asked for. A count of 0 stands for bins, which are drawn along the scale.
    detail::source_request shown;
    /// It gives power or phase: of bands if the picture has them, else of every bin, so that the axis can change
    /// without the analysis.
    detail::chain_parts chain;
    /// The picture's frequency axis.
    axis frequency;
    /// The levels that the view shows unless the user sets them.
    value_range levels;
    /// Facts about the source and the analysis, for the legend.
    std::vector<std::string> caption;
    std::string level_unit;

    [[nodiscard]] bool shows_phase() const { return chain.scale.unit == unit::phase; }
    [[nodiscard]] frequency_grid grid() const;
};

}  // namespace kfft::render
