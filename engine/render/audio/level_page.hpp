#pragma once

#include "render/audio/audio_view.hpp"
#include "render/chart/graph.hpp"
#include "render/chart/ranged_chart.hpp"

#include <optional>

namespace kfft::render {

/// Paints spectra as bars or as a line, with frequency across and level up. One thread at a time.
class level_page {
public:
    struct label {
        double hertz;
        std::string text;
    };

    explicit level_page(const audio_scene&);

    [[nodiscard]] std::size_t panel_count() const { return legend_.panel_count(); }
    /// The grid of a panel's pixels.
    [[nodiscard]] const frequency_grid& columns() const { return columns_; }
    /// Takes the range that auto-range has found, if any.
    void follow(std::optional<value_range> found);

    /// Paints the whole picture from a power for each column of each panel, and spoils the powers. `peaks` may be
    /// empty.
    picture_map paint(canvas, std::span<float> levels, std::span<float> peaks);
    /// Then writes over one panel's peaks, clear of the heights that paint() has left of its powers. The first labels
    /// get the best places.
    void write_labels(canvas, std::size_t panel, std::span<const float> heights, std::span<const label> labels) const;

private:
    void paint_bars(const surface& panel, std::span<float> levels, std::span<float> peaks);
    void paint_line(const surface& panel, std::span<const float> levels, std::span<const float> peaks);

    bool has_bars_;
    ranged_chart chart_;
    legend legend_;
    graph graph_;
    frequency_grid columns_;
    /// A colour for each row, from the top down.
    std::vector<std::uint32_t> shades_;
    std::uint32_t line_pixel_;
    std::uint32_t peak_pixel_;
    /// The columns between bars.
    std::vector<std::size_t> gaps_;
};

}  // namespace kfft::render
