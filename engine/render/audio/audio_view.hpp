#pragma once

#include "audio/sources/source.hpp"
#include "render/chart/chart.hpp"
#include "render/chart/frequency_grid.hpp"
#include "render/chart/history.hpp"

#include <memory>

namespace kfft::render {

/// All that a view is built from.
struct audio_scene {
    option_set options;
    /// Complete but for the axes and the colour bar.
    chart outline;
    /// What the caption says of the source and the analysis.
    std::vector<std::string> facts;
    /// For a view that reads the samples.
    audio_format input;
    detail::source_parts source;
    std::size_t longest_window = 1;
    colour_scale colours;
    axis frequency;
    /// The grid of the spectra to come, and the seconds from one to the next.
    frequency_grid spectra;
    double step = 0;
    /// The bytes that the analysis and the pictures take.
    double memory_in_use = 0;
    /// For a dc_mask. Empty without auto-range.
    std::vector<float> dc_response{};

    /// The outline with the view's axes and colour bar. A time axis is that of the scrolling view.
    [[nodiscard]] chart full_chart() const;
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
    // These are for a view that reads the samples. It gets each block whole, and tells `progress` of long work.
    virtual void hear(const audio_block&, detail::checkpoint& /*progress*/) {}
    virtual void end_run(detail::checkpoint& /*progress*/) {}
    virtual void end_channel(unsigned /*channel*/, detail::checkpoint& /*progress*/) {}
    /// Paints the whole picture as it is at `now`. Time 0 is labelled `origin`.
    virtual picture_map paint(canvas, double now, double origin) = 0;
    /// The bytes that it takes, if they are worth counting.
    [[nodiscard]] virtual double memory() const { return 0; }
};

/// Moves the values of `from_panels` panels into `to_panels` on another grid. Panels that
/// become one give their mean power, as channel-mode=average does, and one that becomes several shows in each.
void convert_panels(const regridder& convert, std::span<const float> from, std::size_t from_panels, std::span<float> to,
                    std::size_t to_panels, bool phase);

/// Throws kfft::error for settings that the view cannot show.
[[nodiscard]] std::unique_ptr<audio_view> make_audio_view(const audio_scene&);

[[nodiscard]] std::unique_ptr<audio_view> make_spectrogram(const audio_scene&);
[[nodiscard]] std::unique_ptr<audio_view> make_overview(const audio_scene&);
/// Bars or a line.
[[nodiscard]] std::unique_ptr<audio_view> make_live_levels(const audio_scene&);
[[nodiscard]] std::unique_ptr<audio_view> make_average(const audio_scene&);
[[nodiscard]] std::unique_ptr<audio_view> make_transfer(const audio_scene&);

}  // namespace kfft::render
