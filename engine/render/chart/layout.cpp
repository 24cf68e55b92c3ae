#include "render/chart/layout.hpp"

#include "render/chart/text.hpp"

#include <algorithm>
#include <cmath>

namespace kfft::render {
namespace {

/// On a screen, text is 14 pixels at 1280×720 and grows more slowly than the picture. In print a figure has the same
/// size whatever its pixels, so text keeps its share: 8 points where 2100×1200 fills 7 by 4 inches. Both stop
/// shrinking where they stop being legible.
int font_size(int width, int height, theme_kind theme) {
    const double scale = std::sqrt(static_cast<double>(width) * height / (1280 * 720));
    const double size = theme == theme_kind::light ? 20 * scale : 5.5 + 8.5 * scale;
    return std::max(9, static_cast<int>(std::lround(std::min({size, height / 16.0, width / 28.0}))));
}

/// A keyboard tells the notes between the Cs, so on a long one the others are named only if all of them can be.
void keep_octave_names(const axis& along, std::vector<tick>& ticks) {
    const auto is_named_black = [&](const tick& mark) {
        return !mark.label.empty() && pitch_class_of(along, mark.value) == 1;
    };
    const bool only_c = along.high > 4 * along.low && std::none_of(ticks.begin(), ticks.end(), is_named_black);
    std::erase_if(ticks, [&](const tick& mark) {
        return mark.label.empty() || (only_c && pitch_class_of(along, mark.value) != 0);
    });
}

/// Small panels get closer labels, or they would have none.
double row_spacing(int height, int em) {
    return std::clamp(height / 6.0, (height < 6 * em ? 1.3 : 1.6) * em, 2.4 * em);
}

axis bar_axis(const colour_scale& colours) {
    return {colours.shows_phase() ? quantity::radians : quantity::decibels, colours.range().low, colours.range().high};
}

}  // namespace

layout::layout(const chart& shown) {
    const auto width = static_cast<int>(shown.format.width);
    const auto height = static_cast<int>(shown.format.height);
    const auto count = static_cast<int>(shown.panel_names.size());
    em = font_size(width, height, shown.theme);
    line = std::max(1, em / 14);
    has_margins =
        shown.with_legend && can_draw_legend() && width >= 12 * em && height >= std::max(7 * em, 6 * em + 2 * count);
    if (!has_margins) {
        fill_picture(shown);
        return;
    }

    edge = height >= 20 * em ? 3 * em / 4 : em / 3;
    rect room{edge, edge, width - 2 * edge, height - 2 * edge};
    take_header(shown, room);
    choose_titles(shown);
    // The panel's width is not known yet, but its margins take no more than this.
    if (height >= 14 * em && !keyboard_of(shown.x, width - 12 * em).empty())
        keys_below = std::clamp(static_cast<int>(3 * semitone_width(shown.x, width)), em, 2 * em);
    room.height -= keys_below + label_distance() + em + (x_title.empty() ? 0 : title_line);

    const int gap = std::min(3 * em / 4, room.height / count / 8);
    int panel_height = std::max(1, (room.height - gap * (count - 1)) / count);
    room.height = panel_height * count + gap * (count - 1);
    take_side_axis(shown, panel_height, room);
    take_colour_bar(shown, room);
    take_panel_names(shown, panel_height, room);
    if (room.right() == width - edge)
        room.width -= em / 2;
    room.width -= keys_right;
    if (shown.is_plane()) {
        make_square(shown, room);
        panel_height = room.height;
    }
    choose_x_ticks(shown, room.width);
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
    const bool has_words = !shown.title.empty() || !shown.caption.empty() || !shown.key.empty() ||
                           (shown.colour_bar && shown.theme == theme_kind::dark);
    if (has_words && room.height >= (shown.title.empty() ? 14 : 9) * em) {
        header = {room.x, room.y, room.width, roomy ? 3 * em / 2 : 6 * em / 5};
        taken = header.height + (roomy ? 2 * em / 3 : em / 3);
    }
    room.y += taken;
    room.height -= taken;
}

void layout::choose_titles(const chart& shown) {
    if (static_cast<int>(shown.format.height) < 16 * em)
        return;
    const bool is_wide = static_cast<int>(shown.format.width) >= 24 * em;
    const bool for_print = shown.theme == theme_kind::light && is_wide;
    title_line = for_print ? 3 * em / 2 : 5 * em / 4;
    if (for_print) {
        x_title = title_of(shown.x, shown.level_unit);
        y_title = shown.lower_y ? "" : title_of(shown.y, shown.level_unit);
        if (shown.y.measures == quantity::cycles_per_pixel) {
            x_title = "Horizontal frequency (cycles per pixel)";
            y_title = "Vertical frequency (cycles per pixel)";
        }
        return;
    }
    if (shown.x.measures == quantity::cycles_per_pixel)
        x_title = "cycles per pixel";
    if (shown.x.scale == freq_scale::octave)
        x_title = "band centre in Hz";
    // A label's "dB" will do for plain levels, but not for calibrated or weighted ones.
    const std::string& unit = shown.level_unit;
    if (is_wide && shown.y.measures == quantity::decibels && unit != "dB" && unit != "dBFS" && unit != "dB/Hz")
        y_title = unit;
}

void layout::take_side_axis(const chart& shown, int panel_height, rect& room) {
    if (room.width >= 20 * em)
        y_keys = keyboard_of(shown.y, panel_height);
    if (!y_keys.empty()) {
        keys_left = 3 * em / 2;
        // Far from the labels, and where a scrolling picture's new notes come in.
        keys_right = room.width >= 40 * em ? keys_left : 0;
    }
    choose_y_ticks(shown, panel_height);
    const int labels = panel_height < 2 * em
                           ? 0
                           : std::max(label_room(shown, shown.y, y_ticks, !y_title.empty()), widest(lower_ticks, em));
    const int left = (labels == 0 && y_ticks.empty()
                          ? 0
                          : std::min(labels + label_distance(), static_cast<int>(shown.format.width) / 3)) +
                     keys_left + (y_title.empty() ? 0 : title_line);
    room.x += left;
    room.width -= left;
    header.width -= left - keys_left;
    header.x += left - keys_left;
}

void layout::take_colour_bar(const chart& shown, rect& room) {
    if (!shown.colour_bar || room.width < 24 * em)
        return;
    const axis along = bar_axis(*shown.colour_bar);
    if (shown.theme == theme_kind::light && !y_title.empty())
        bar_title = title_of(along, shown.level_unit);
    // The bar beside a square panel may stand under the caption.
    has_bar_heading =
        bar_title.empty() && header.height > 0 && along.measures == quantity::decibels && !shown.is_plane();
    choose_bar_ticks(shown, room.height);
    const bool is_named = has_bar_heading || !bar_title.empty();
    int labels = std::clamp(label_room(shown, along, bar_ticks, is_named), 2 * em, 8 * em) + label_distance();
    if (has_bar_heading)
        labels = std::max(labels, draw_text(shown.level_unit, {em}).width - em);
    colour_bar = {room.right() - (bar_title.empty() ? 0 : title_line) - labels - em, room.y, em, room.height};
    room.width = colour_bar.x - em - room.x;
    if (bar_title.empty() && !shown.is_plane())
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

void layout::make_square(const chart& shown, rect& room) {
    const int side = std::min(room.width, room.height);
    const int spare = room.width - side;
    inset = spare / 2;
    room = {room.x + inset, room.y + (room.height - side) / 2, side, side};
    choose_y_ticks(shown, side);
    if (colour_bar.width == 0)
        return;
    colour_bar = {colour_bar.x + inset - spare, room.y, colour_bar.width, side};
    choose_bar_ticks(shown, side);
}

void layout::choose_y_ticks(const chart& shown, int panel_height) {
    const bool names_each_row = !y_keys.empty() || shown.y.scale == freq_scale::octave;
    if (panel_height >= 2 * em)
        y_ticks = ticks_of(shown.y, panel_height, names_each_row ? 1.1 * em : row_spacing(panel_height, em));
    if (panel_height >= 2 * em && shown.lower_y)
        lower_ticks = ticks_of(*shown.lower_y, panel_height, row_spacing(panel_height, em));
    if (!y_keys.empty())
        keep_octave_names(shown.y, y_ticks);
    if (!y_title.empty())
        leave_unit_to_title(shown.y, y_ticks);
}

void layout::choose_bar_ticks(const chart& shown, int height) {
    const axis along = bar_axis(shown.colour_bar.value());
    bar_ticks = ticks_of(along, height, row_spacing(height, em));
    if (has_bar_heading || !bar_title.empty())
        leave_unit_to_title(along, bar_ticks);
}

bool layout::label_every_band(const axis& along, int width) {
    const double pitch = width * 0.3 / along.bands_per_octave / std::log10(along.high / along.low);
    if (!(pitch >= em))
        return false;
    x_ticks = ticks_of(along, width, pitch - 0.01);
    leave_unit_to_title(along, x_ticks);
    for (int size = em; size >= std::max(9, 3 * em / 4); --size)
        if (widest(x_ticks, size) + size / 3.0 + 1 <= pitch) {
            x_label_size = size;
            return true;
        }
    return false;
}

void layout::choose_x_ticks(const chart& shown, int width) {
    const axis& along = shown.x;
    x_label_size = em;
    if (along.scale == freq_scale::octave && label_every_band(along, width))
        return;
    if (keys_below > 0)
        x_keys = keyboard_of(along, width);
    // How wide the labels are depends on the step, and the step on how wide they are.
    const int air = width >= 40 * em && x_keys.empty() && along.scale != freq_scale::octave ? 2 * em : 3 * em / 4;
    for (int spacing = 2 * em + air;;) {
        x_ticks = ticks_of(along, width, spacing);
        std::erase_if(x_ticks, [&](const tick& mark) { return mark.value < shown.first_x; });
        if (!x_keys.empty())
            keep_octave_names(along, x_ticks);
        if (!x_title.empty() || along.scale == freq_scale::octave)
            leave_unit_to_title(along, x_ticks);
        const int needed = widest(x_ticks, em) + air;
        if (needed <= spacing)
            return;
        spacing = std::min(needed, spacing + em);
    }
}

int layout::label_room(const chart& shown, const axis& along, const std::vector<tick>& ticks, bool has_title) const {
    if (shown.has_moving_levels && along.measures == quantity::decibels)
        return draw_text(has_title ? "−188" : "−188 dB", {em}).width;
    return widest(ticks, em);
}

int layout::widest(const std::vector<tick>& ticks, int size) const {
    int width = 0;
    for (const tick& mark : ticks)
        width = std::max(width, draw_text(mark.label, {size}).width);
    return width;
}

}  // namespace kfft::render
