#include "render/audio/level_page.hpp"

#include "render/chart/text.hpp"

#include <algorithm>
#include <cmath>

namespace kfft::render {
namespace {

/// Leaves out the end of a colour map that would vanish on the background. Colours that the user chose all show.
value_range visible_part(const option_set& options) {
    if (!options[opt::colors].empty())
        return {0, 1};
    return {0.2, options[opt::theme] == theme_kind::light && options[opt::colormap] != colormap::gray ? 0.8 : 1.0};
}

bool overlap(const rect& first, const rect& second) {
    return first.x < second.right() && second.x < first.right() && first.y < second.bottom() &&
           second.y < first.bottom();
}

std::vector<std::size_t> gaps_between(std::size_t count, std::size_t width) {
    std::vector<std::size_t> gaps;
    const std::size_t gap = width >= 4 * count ? std::max<std::size_t>(1, width / count / 7) : 0;
    for (std::size_t bar = 1; gap > 0 && bar < count; ++bar) {
        // The first column whose centre lies in this bar.
        const std::size_t edge = (2 * bar * width + count - 1) / (2 * count);
        for (std::size_t i = 0; i < gap; ++i)
            gaps.push_back(edge - (gap + 1) / 2 + i);
    }
    return gaps;
}

}  // namespace

level_page::level_page(const audio_scene& scene)
    : has_bars_(scene.options[opt::view] == view_kind::bars), chart_(scene.full_chart(), scene.options, scene.colours),
      legend_(chart_),
      graph_(chart_, legend_.places()), columns_{scene.frequency, static_cast<std::size_t>(legend_.panel_width())},
      shades_(legend_.panel_height()), peak_pixel_(chart_.ink().peak) {
    const value_range part = visible_part(scene.options);
    const auto colour_at = [&](double share) {
        const auto index = static_cast<std::size_t>(255 * std::lerp(part.low, part.high, share));
        return with_opacity(scene.colours.colours()[index], 255);
    };
    const unsigned opacity = has_bars_ ? 255 : chart_.theme == theme_kind::light ? 56 : 120;
    const int height = legend_.panel_height();
    for (int y = 0; y < height; ++y)
        shades_[y] = mix(graph_.background(), colour_at(1 - (y + 0.5) / height), opacity);
    // A map that fades out at its top is clearest at its other end.
    line_pixel_ = colour_at(part.high < 1 ? 0.1 : 0.78);
    if (has_bars_)
        gaps_ = gaps_between(scene.spectra.size, columns_.size);
    else
        peak_pixel_ = mix(graph_.background(), peak_pixel_, 110);
}

void level_page::follow(std::optional<value_range> found) {
    if (!chart_.follow(found))
        return;
    legend_ = legend(chart_);
    graph_ = graph(chart_, legend_.places());
}

picture_map level_page::paint(canvas picture, std::span<float> levels, std::span<float> peaks) {
    for (std::size_t index = 0; index < panel_count(); ++index) {
        const auto heights_of = [&](std::span<float> powers) {
            const std::span<float> own = powers.empty() ? powers : powers.subspan(index * columns_.size, columns_.size);
            chart_.colours().place(own, static_cast<float>(legend_.panel_height()));
            return own;
        };
        if (has_bars_)
            paint_bars(legend_.panel(picture, index), heights_of(levels), heights_of(peaks));
        else
            paint_line(legend_.panel(picture, index), heights_of(levels), heights_of(peaks));
    }
    legend_.paint(picture);
    return legend_.map();
}

void level_page::write_labels(canvas picture, std::size_t index, std::span<const float> heights,
                              std::span<const label> labels) const {
    const layout& places = legend_.places();
    const surface panel = legend_.panel(picture, index);
    const rect& area = panel.area();
    const int air = places.em / 3;
    std::vector<rect> taken;
    for (const label& each : labels) {
        const double across = chart_.x.position_of(each.hertz);
        if (!places.has_margins || across < -1e-3 || across > 1 + 1e-3)
            continue;
        const int column = chart_.x.pixel_of(each.hertz, area.width);
        const int peak = area.bottom() - int(heights[column]);
        const mask text = draw_text(each.text, {.size = places.em, .max_width = area.width - 2 * air});
        rect box{std::max(air, std::min(column - text.width / 2, area.width - text.width - air)), 0, text.width + air,
                 text.height};
        const auto under = heights.subspan(box.x, std::min<std::size_t>(text.width + 1, heights.size() - box.x));
        box.x += area.x;
        box.y = std::min(peak, area.bottom() - int(std::ranges::max(under))) - air - box.height;
        while (box.y >= area.y && std::ranges::any_of(taken, [&](const rect& other) { return overlap(box, other); }))
            box.y -= air;
        box.y = std::max(box.y, area.y);
        taken.push_back(box);
        // Dotted, or it would pass for a peak.
        for (int y = box.bottom(); y < peak - air; y += 4 * places.line)
            panel.fill({area.x + column, y, places.line, places.line}, chart_.ink().tick);
        panel.stamp(text, box.x, box.y, chart_.ink().label);
    }
}

void level_page::paint_bars(const surface& panel, std::span<float> levels, std::span<float> peaks) {
    for (const std::span<float> heights : {levels, peaks})
        for (std::size_t i = 0; !heights.empty() && i < gaps_.size(); ++i)
            heights[gaps_[i]] = 0;
    graph_.paint_ground(panel, levels, shades_);
    const rect& area = panel.area();
    const int thickness = area.height >= 150 ? 2 * legend_.places().line : 1;
    for (int x = 0; x < std::ssize(peaks); ++x)
        if (const auto height = static_cast<int>(std::lround(peaks[x])); height > 0)
            panel.fill({area.x + x, area.bottom() - height, 1, thickness}, peak_pixel_);
}

void level_page::paint_line(const surface& panel, std::span<const float> levels, std::span<const float> peaks) {
    const auto thickness = static_cast<float>(legend_.places().line);
    graph_.paint_ground(panel, levels, shades_);
    graph_.draw_curve(panel, peaks, peak_pixel_, thickness);
    graph_.draw_curve(panel, levels, line_pixel_, 1.4F * thickness);
}

}  // namespace kfft::render
