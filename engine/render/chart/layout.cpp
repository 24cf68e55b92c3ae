#include "render/chart/layout.hpp"

#include "render/chart/text.hpp"

#include <algorithm>
#include <cmath>

namespace kfft::render {
namespace {

/// 14 pixels at 1280×720. Text grows more slowly than the picture, and stops shrinking where it stops being legible.
int font_size(int width, int height) {
    const double size = 5.5 + 8.5 * std::sqrt(static_cast<double>(width) * height / (1280 * 720));
    return std::max(9, static_cast<int>(std::lround(std::min({size, height / 16.0, width / 28.0}))));
}

/// Small panels get closer labels, or they would have none.
double row_spacing(int height, int em) {
    return std::clamp(height / 6.0, (height < 6 * em ? 1.3 : 1.6) * em, 2.4 * em);
}

}  // namespace

layout::layout(const chart& shown) {
    const auto width = static_cast<int>(shown.format.width);
    const auto height = static_cast<int>(shown.format.height);
    const auto count = static_cast<int>(shown.panel_names.size());
    em = font_size(width, height);
    line = std::max(1, em / 14);
    has_margins =
        shown.with_legend && can_draw_legend() && width >= 12 * em && height >= std::max(7 * em, 6 * em + 2 * count);
    if (!has_margins) {
        fill_picture(shown);
        return;
    }

    const int edge = height >= 20 * em ? 3 * em / 4 : em / 3;
    rect room{edge, edge, width - 2 * edge, height - 2 * edge};
    take_header(shown, room);
    if (shown.x.measures == quantity::cycles_per_pixel && height >= 16 * em)
        unit_line = 5 * em / 4;
    room.height -= label_distance() + em + unit_line;

    const int gap = std::min(3 * em / 4, room.height / count / 8);
    const int panel_height = std::max(1, (room.height - gap * (count - 1)) / count);
    room.height = panel_height * count + gap * (count - 1);
    if (panel_height >= 2 * em)
        y_ticks = ticks_of(shown.y, panel_height, row_spacing(panel_height, em));
    const int left = y_ticks.empty() ? 0 : std::min(widest(y_ticks) + label_distance(), width / 3);
    room.x += left;
    room.width -= left;

    take_colour_bar(shown, room);
    take_panel_names(shown, panel_height, room);
    if (room.right() == width - edge)
        room.width -= em / 2;
    choose_x_ticks(shown.x, room.width);
    for (int i = 0; i < count; ++i)
        panels.push_back({room.x, room.y + i * (panel_height + gap), room.width, panel_height});
}

void layout::fill_picture(const chart& shown) {
    const auto height = static_cast<int>(shown.format.height);
    const auto count = static_cast<int>(shown.panel_names.size());
    const int panel_height = std::max(1, height / count);
    for (int i = 1; i <= count; ++i)
        panels.push_back(
            {0, std::max(0, i * height / count - panel_height), static_cast<int>(shown.format.width), panel_height});
}

void layout::take_header(const chart& shown, rect& room) {
    const bool roomy = room.height >= 20 * em;
    int taken = em / 3;  // The highest label reaches above its panel.
    if (shown.title.empty() ? room.height >= 14 * em : room.height >= 9 * em) {
        header = {room.x, room.y, room.width, roomy ? 3 * em / 2 : 6 * em / 5};
        taken = header.height + (roomy ? 2 * em / 3 : em / 3);
    }
    room.y += taken;
    room.height -= taken;
}

void layout::take_colour_bar(const chart& shown, rect& room) {
    if (!shown.colour_bar || room.width < 24 * em)
        return;
    const value_range range = shown.colour_bar->range();
    axis along{shown.colour_bar->shows_phase() ? quantity::radians : quantity::decibels, range.low, range.high};
    has_bar_heading = header.height > 0 && along.measures == quantity::decibels;
    if (has_bar_heading)
        along.measures = quantity::plain_number;
    bar_ticks = ticks_of(along, room.height, row_spacing(room.height, em));
    const int labels = std::clamp(widest(bar_ticks), 2 * em, 8 * em) + label_distance();
    colour_bar = {room.right() - labels - em, room.y, em, room.height};
    room.width = colour_bar.x - em - room.x;
    header.width = room.right() - header.x;
}

void layout::take_panel_names(const chart& shown, int panel_height, rect& room) {
    if (shown.panel_names.size() < 2 || panel_height < em || room.width < 16 * em)
        return;
    has_panel_names = true;
    int width = 0;
    for (const std::string& name : shown.panel_names)
        width = std::max(width, draw_text(name, {em, true, 4 * em}).width);
    room.width -= width + (colour_bar.width > 0 ? em / 4 : em / 2);
}

void layout::choose_x_ticks(const axis& along, int width) {
    // How wide the labels are depends on the step, and the step on how wide they are.
    const int air = width >= 40 * em ? 2 * em : 3 * em / 4;
    for (int spacing = 2 * em + air;;) {
        x_ticks = ticks_of(along, width, spacing);
        const int needed = widest(x_ticks) + air;
        if (needed <= spacing)
            return;
        spacing = std::min(needed, spacing + em);
    }
}

int layout::widest(const std::vector<tick>& ticks) const {
    int width = 0;
    for (const tick& mark : ticks)
        width = std::max(width, draw_text(mark.label, {em}).width);
    return width;
}

}  // namespace kfft::render
