// What each view needs and shows. The views are made in make_audio_view and make_video_view, which stand apart from
// this table so that the GL plugin needs no Pango.
#pragma once

#include "options/parts.hpp"
#include "render/chart/palette.hpp"

#include <kfft/error.hpp>

#include <algorithm>
#include <string>

namespace kfft::render {

struct view_row {
    view_kind kind;
    /// Whether time is an axis and values are colours, which phase and reassignment need.
    bool has_time_axis = false;
    /// Whether it keeps the whole stream, for one picture at its end.
    bool keeps_everything = false;
    /// What it shows of audio unless the user chose otherwise.
    freq_scale scale = freq_scale::linear;
    value_range levels{-120, 0};
    /// How many bands fit a picture of this width; null if it shows bins.
    std::size_t (*bands_for)(std::size_t width) = nullptr;
    /// What it shows of video, as a density. The rounding noise of 8-bit video lies at -58 dB.
    value_range frame_levels{-60, 20};
    /// The memory that it takes for each pixel of a video frame.
    double frame_bytes = 0;
    /// Whether it analyses the samples itself, and so needs no spectra.
    bool has_own_analysis = false;

    /// Whether it shows more than the present, which a change of view would lose.
    [[nodiscard]] constexpr bool has_history() const { return has_time_axis || keeps_everything; }
};

/// Over the ten octaves of hearing, these are 12, 6, 3 and 1.5 bars an octave.
inline std::size_t bars_for(std::size_t width) {
    return width >= 2400 ? 120 : width >= 800 ? 60 : width >= 240 ? 30 : 15;
}

/// About 48 an octave, which follow the ripple of an echo. With the same at any size, a resize keeps the average.
inline std::size_t transfer_bands(std::size_t /*width*/) {
    return 480;
}

inline constexpr view_row views[] = {
    {.kind = view_kind::spectrogram, .has_time_axis = true},
    {.kind = view_kind::overview, .has_time_axis = true, .keeps_everything = true},
    {.kind = view_kind::bars, .scale = freq_scale::log, .levels = {-90, 0}, .bands_for = bars_for},
    {.kind = view_kind::line, .frame_levels = {-70, 30}, .frame_bytes = 4.5},
    {.kind = view_kind::average, .keeps_everything = true, .frame_bytes = 4},
    {.kind = view_kind::transfer,
     .scale = freq_scale::log,
     .levels = {-50, 20},
     .bands_for = transfer_bands,
     .has_own_analysis = true},
};

[[nodiscard]] inline std::string name_of(view_kind view) {
    return detail::choice_name(opt::view, view);
}

[[nodiscard]] inline const view_row& row_of(view_kind view) {
    const auto* found = std::ranges::find(views, view, &view_row::kind);
    if (found == std::end(views))
        throw settings_error("view=" + name_of(view) + " has no row in the table of views");
    return *found;
}

}  // namespace kfft::render
