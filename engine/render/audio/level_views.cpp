// The views with frequency across and level up: bars and line.
#include "render/audio/audio_view.hpp"

#include "fft/errors.hpp"
#include "render/audio/ballistics.hpp"
#include "render/chart/graph.hpp"

#include <cmath>

namespace kfft::render {
namespace {

constexpr std::uint32_t peak_ink = 0xe8eaf0;

chart chart_of_levels(const audio_scene& scene) {
    chart shown = scene.outline;
    shown.x = scene.frequency;
    shown.y = {quantity::decibels, scene.colours.range().low, scene.colours.range().high};
    return shown;
}

double fall_rate(const audio_scene& scene) {
    if (!(scene.picture.fall_time >= 0 && scene.picture.peak_hold >= 0))
        throw detail::settings_error("fall-time and peak-hold cannot be negative");
    const value_range range = scene.colours.range();
    return scene.picture.fall_time > 0 ? (range.high - range.low) / scene.picture.fall_time : HUGE_VAL;
}

/// Follows the spectrum's levels and peaks, and finds their height in each column.
class level_view : public audio_view {
public:
    void restart(double) override { meters_.clear(); }

    void adopt(const audio_view& earlier) override {
        const auto* other = dynamic_cast<const level_view*>(&earlier);
        if (other != nullptr && other->legend_.panel_count() == legend_.panel_count())
            meters_.adopt(other->meters_, regridder(other->kept_, kept_, false), legend_.panel_count());
    }

    void add(const timed_values& spectrum) override {
        to_kept_.apply(spectrum.values.data(), kept_levels_.data(), legend_.panel_count());
        meters_.add({kept_levels_, spectrum.time, spectrum.duration});
    }

    void paint(canvas picture, double now, double) override {
        meters_.read_levels(now, kept_levels_);
        meters_.read_peaks(now, kept_peaks_);
        for (std::size_t index = 0; index < legend_.panel_count(); ++index) {
            find_heights(&kept_levels_[index * kept_.size], levels_);
            find_heights(&kept_peaks_[index * kept_.size], peaks_);
            paint_panel(legend_.panel(picture, index));
        }
        legend_.paint(picture);
    }

protected:
    level_view(const audio_scene& scene, const chart& shown)
        : legend_(shown), graph_(shown, legend_.places()), colours_(scene.colours),
          peak_pixel_(pixel_of(peak_ink, shown.format.order)), shows_peaks_(scene.picture.peak_hold > 0),
          levels_(legend_.panel_width()), peaks_(levels_.size()), columns_{scene.frequency, levels_.size()},
          kept_(scene.spectra.size <= levels_.size() ? scene.spectra : columns_), to_kept_(scene.spectra, kept_, false),
          to_columns_(kept_, columns_, false), kept_levels_(legend_.panel_count() * kept_.size),
          kept_peaks_(kept_levels_.size()), meters_(kept_levels_.size(), fall_rate(scene), scene.picture.peak_hold) {}

    virtual void paint_panel(const surface&) = 0;

    /// The colour map's upper part, since its lowest colours would vanish on the background.
    [[nodiscard]] std::uint32_t colour_at(double share) const {
        return colours_.colours()[static_cast<std::size_t>(255 * std::lerp(0.2, 1.0, share))];
    }

    /// A colour for each row, from the top down.
    [[nodiscard]] std::vector<std::uint32_t> shades(unsigned opacity) const {
        const int height = legend_.panel_height();
        std::vector<std::uint32_t> rows(height);
        for (int y = 0; y < height; ++y)
            rows[y] = mix(graph_.background(), colour_at(1 - (y + 0.5) / height), opacity);
        return rows;
    }

    legend legend_;
    graph graph_;
    colour_scale colours_;
    std::uint32_t peak_pixel_;
    bool shows_peaks_;
    /// Heights in the panel that is being painted.
    std::vector<float> levels_;
    std::vector<float> peaks_;

private:
    void find_heights(const float* powers, std::vector<float>& heights) const {
        to_columns_.apply(powers, heights.data());
        colours_.place(heights, static_cast<float>(legend_.panel_height()));
    }

    frequency_grid columns_;
    frequency_grid kept_;
    regridder to_kept_;
    regridder to_columns_;
    std::vector<float> kept_levels_;
    std::vector<float> kept_peaks_;
    ballistics meters_;
};

class bars final : public level_view {
public:
    explicit bars(const audio_scene& scene) : level_view(scene, chart_of_levels(scene)), shades_(shades(255)) {
        const std::size_t width = levels_.size();
        const std::size_t count = scene.spectra.size;
        const std::size_t gap = width >= 4 * count ? std::max<std::size_t>(1, width / count / 7) : 0;
        for (std::size_t bar = 1; gap > 0 && bar < count; ++bar) {
            // The first column whose centre lies in this bar.
            const std::size_t edge = (2 * bar * width + count - 1) / (2 * count);
            for (std::size_t i = 0; i < gap; ++i)
                gaps_.push_back(edge - (gap + 1) / 2 + i);
        }
    }

private:
    void paint_panel(const surface& panel) override {
        for (const std::size_t x : gaps_)
            levels_[x] = peaks_[x] = 0;
        graph_.paint_ground(panel, levels_, shades_);
        const rect& area = panel.area();
        const int thickness = area.height >= 150 ? 2 * legend_.places().line : 1;
        for (int x = 0; shows_peaks_ && x < area.width; ++x) {
            const auto height = static_cast<int>(std::lround(peaks_[x]));
            if (height > 0)
                panel.fill({area.x + x, area.bottom() - height, 1, thickness}, peak_pixel_);
        }
    }

    std::vector<std::uint32_t> shades_;
    std::vector<std::size_t> gaps_;
};

class line final : public level_view {
public:
    explicit line(const audio_scene& scene) : level_view(scene, chart_of_levels(scene)), shades_(shades(120)) {}

private:
    void paint_panel(const surface& panel) override {
        const auto thickness = static_cast<float>(legend_.places().line);
        graph_.paint_ground(panel, levels_, shades_);
        if (shows_peaks_)
            graph_.draw_curve(panel, peaks_, mix(graph_.background(), peak_pixel_, 110), thickness);
        graph_.draw_curve(panel, levels_, colour_at(0.78), 1.4F * thickness);
    }

    std::vector<std::uint32_t> shades_;
};

}  // namespace

std::unique_ptr<audio_view> make_bars(const audio_scene& scene) {
    return std::make_unique<bars>(scene);
}

std::unique_ptr<audio_view> make_line(const audio_scene& scene) {
    return std::make_unique<line>(scene);
}

}  // namespace kfft::render
