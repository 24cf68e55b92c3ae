#pragma once

#include "audio/meter/cross_spectra.hpp"
#include "render/audio/audio_view.hpp"
#include "render/chart/graph.hpp"
#include "render/chart/ranged_chart.hpp"

#include <optional>

namespace kfft::render {

/// Paints gain above and phase below, faded where the coherence is low. Each has a thin curve with all the detail, in
/// which an echo is a ripple, and a bold one for the trend that the ripple would hide. One thread at a time.
class transfer_page {
public:
    explicit transfer_page(const audio_scene&);

    /// The curves may be empty. It takes a delay of this many seconds out of their phases.
    picture_map paint(canvas, detail::transfer_curves, double delay, const std::vector<std::string>& caption);

private:
    /// Under which a column takes its mean. Both count bands.
    struct triangle {
        double centre;
        double reach;
    };

    void place_triangles(int width);
    void paint_panel(const legend& around, canvas, std::size_t index, std::span<const float> values,
                     std::span<const float> coherences) const;

    frequency_grid bands_;
    /// In Hz. Narrower bands repeat the value of their bin.
    double finest_bin_;
    ranged_chart chart_;
    std::optional<legend> legend_;
    /// For each pen, those of all columns.
    std::vector<triangle> triangles_;
};

}  // namespace kfft::render
