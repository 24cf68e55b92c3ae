// To add a view: name it in view_kind, write its audio_view, and give it a row in audio_view.cpp.
#pragma once

#include "render/chart.hpp"
#include "render/frequency_grid.hpp"
#include "render/history.hpp"

#include <memory>

namespace kfft::render {

/// All that a view is built from.
struct audio_scene {
    picture_settings picture;
    /// Complete but for the axes and the colour bar, which are the view's to place.
    chart frame;
    colour_scale colours;
    axis frequency;
    /// The grid of the spectra to come, and the seconds from one to the next.
    frequency_grid spectra;
    double step = 0;
    /// The bytes that the analysis and the pictures take.
    double memory_in_use = 0;

    /// Throws kfft::error if a view that takes this many bytes would pass the limit.
    void require_memory(double bytes) const;
};

/// One way to show a stream of spectra. Times are seconds since the last reset. One thread at a time.
class audio_view {
public:
    virtual ~audio_view() = default;

    /// Empties the view; the next spectrum follows on from `now`.
    virtual void restart(double now) = 0;
    /// Takes over what it can of the picture of the view that it replaces.
    virtual void adopt(const audio_view& earlier) = 0;
    /// One run of values per panel.
    virtual void add(const timed_values& spectrum) = 0;
    /// Paints the whole picture as it is at `now`. Time 0 is labelled `origin`.
    virtual void paint(canvas, double now, double origin) = 0;
};

/// What sets a view apart.
struct view_traits {
    const char* name;
    /// Throws kfft::error for settings that it cannot show.
    std::unique_ptr<audio_view> (*make)(const audio_scene&);
    /// Whether time is an axis and values are colours, which phase and reassignment need.
    bool has_time_axis = false;
    /// Whether it keeps the whole stream, so that its frequency axis has to suit every sample rate in it.
    bool keeps_everything = false;
    /// What it shows unless the user chose otherwise.
    freq_scale scale = freq_scale::linear;
    value_range levels{-120, 0};
    /// How many bands fit a picture of this width; null if it shows bins.
    std::size_t (*bands_for)(std::size_t width) = nullptr;
};

[[nodiscard]] view_traits traits_of(view_kind);

[[nodiscard]] std::unique_ptr<audio_view> make_spectrogram(const audio_scene&);
[[nodiscard]] std::unique_ptr<audio_view> make_overview(const audio_scene&);
[[nodiscard]] std::unique_ptr<audio_view> make_bars(const audio_scene&);
[[nodiscard]] std::unique_ptr<audio_view> make_line(const audio_scene&);

}  // namespace kfft::render
