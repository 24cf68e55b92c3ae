#include "render/chart/legend.hpp"

#include "common/float_lanes.hpp"
#include "render/chart/text.hpp"

#include <algorithm>
#include <climits>

namespace kfft::render {
namespace {

/// Draws a chart's legend on the surfaces that make up its margins.
class draughtsman {
public:
    draughtsman(const chart& shown, const layout& places, std::vector<surface> sheets)
        : shown_(shown), places_(places), sheets_(std::move(sheets)), em_(places.em), ink_(shown.ink()) {}

    void draw() const {
        for (const rect& panel : places_.panels)
            draw_frame(with_keyboards(panel));
        for (std::size_t i = 0; i < places_.panels.size(); ++i)
            draw_side_axis(with_keyboards(places_.panels[i]), shown_.y_of(i), places_.y_ticks_of(shown_, i), false,
                           places_.panels.size() > 1);
        draw_bottom_axis(places_.panels.back());
        draw_keyboards();
        draw_side_title(places_.y_title, places_.edge + places_.inset + em_ / 2);
        if (places_.has_panel_names)
            draw_panel_names();
        if (shown_.colour_bar && places_.colour_bar.width > 0)
            draw_colour_bar(*shown_.colour_bar);
        if (places_.header.height > 0)
            draw_header();
    }

private:
    void fill(rect box, std::uint32_t pixel) const {
        for (const surface& sheet : sheets_)
            sheet.fill(box, pixel);
    }

    void write(const mask& text, int left, int middle, std::uint32_t pixel) const {
        for (const surface& sheet : sheets_)
            sheet.stamp(text, left, middle - text.height / 2, pixel);
    }

    [[nodiscard]] rect with_keyboards(rect panel) const {
        const int below = panel == places_.panels.back() && !places_.x_keys.empty() ? places_.keys_below : 0;
        return {panel.x - places_.keys_left, panel.y, panel.width + places_.keys_left + places_.keys_right,
                panel.height + below};
    }

    /// `strip(i, from, to)` is pixel i of the axis, between two distances from the panel. Black keys touch the panel.
    template <class Strip>
    void draw_keyboard(const std::vector<key_pixel>& keys, int length, Strip strip) const {
        const int line = places_.line;
        for (int i = 0; length > 0 && i < std::ssize(keys); ++i) {
            fill(strip(i, 0, length), keys[i].is_gap ? ink_.black_key : ink_.white_key);
            fill(strip(i, 0, keys[i].is_black ? 3 * length / 5 : line), ink_.black_key);
        }
    }

    void draw_keyboards() const {
        for (const rect& panel : places_.panels) {
            draw_keyboard(places_.y_keys, places_.keys_left, [&](int i, int from, int to) {
                return rect{panel.x - to, panel.bottom() - 1 - i, to - from, 1};
            });
            draw_keyboard(places_.y_keys, places_.keys_right, [&](int i, int from, int to) {
                return rect{panel.right() + from, panel.bottom() - 1 - i, to - from, 1};
            });
        }
        const rect& lowest = places_.panels.back();
        draw_keyboard(places_.x_keys, places_.keys_below, [&](int i, int from, int to) {
            return rect{lowest.x + i, lowest.bottom() + from, 1, to - from};
        });
    }

    /// It reads upward, midway along the panels.
    void draw_side_title(const std::string& title, int centre) const {
        const int top = places_.panels.front().y;
        const int height = places_.panels.back().bottom() - top;
        const mask text = draw_text(title, {.size = em_, .max_width = height + 2 * em_}).turned();
        write(text, centre - text.width / 2, top + height / 2, title_ink());
    }

    [[nodiscard]] std::uint32_t title_ink() const { return shown_.theme == theme_kind::light ? ink_.label : ink_.tick; }

    void draw_frame(rect box) const {
        const int line = places_.line;
        for (const int y : {box.y - line, box.bottom()})
            fill({box.x - line, y, box.width + 2 * line, line}, ink_.frame);
        for (const int x : {box.x - line, box.right()})
            fill({x, box.y, line, box.height}, ink_.frame);
    }

    [[nodiscard]] int length_of(const tick& mark) const {
        return places_.line + (mark.label.empty() ? places_.tick_length() / 2 : places_.tick_length());
    }

    /// Labels of stacked panels keep beside their own, or they would run into the neighbour's.
    void draw_side_axis(rect box, const axis& along, const std::vector<tick>& ticks, bool on_right,
                        bool stacked) const {
        for (const tick& mark : ticks) {
            const int y = box.bottom() - 1 - along.pixel_of(mark.value, box.height);
            const int length = length_of(mark);
            fill({on_right ? box.right() : box.x - length, y - places_.line / 2, length, places_.line}, ink_.tick);
            const mask text = draw_text(mark.label, {em_});
            const int distance = places_.label_distance();
            write(text, on_right ? box.right() + distance : box.x - distance - text.width,
                  stacked ? std::clamp(y, box.y + em_ / 2, box.bottom() - em_ / 2) : y, ink_.label);
        }
    }

    void draw_bottom_axis(rect box) const {
        box.height = with_keyboards(box).height;
        const int middle = box.bottom() + places_.label_distance() + em_ / 2;
        int taken_until = INT_MIN;
        for (const tick& mark : places_.x_ticks) {
            const int x = box.x + shown_.x.pixel_of(mark.value, box.width);
            fill({x - places_.line / 2, box.bottom(), places_.line, length_of(mark)}, ink_.tick);
            const mask text = draw_text(mark.label, {places_.x_label_size});
            const int left =
                std::max(0, std::min(x - text.width / 2, static_cast<int>(shown_.format.width) - text.width - 1));
            if (text.width == 0 || left < taken_until)
                continue;
            write(text, left, middle, ink_.label);
            taken_until = left + text.width + places_.x_label_size / 3;
        }
        const mask title = draw_text(places_.x_title, {em_});
        write(title, box.x + (box.width - title.width) / 2, middle + places_.title_line, title_ink());
    }

    void draw_panel_names() const {
        for (std::size_t i = 0; i < places_.panels.size(); ++i) {
            const rect& panel = places_.panels[i];
            write(draw_text(shown_.panel_names[i], {em_, true, 4 * em_}), with_keyboards(panel).right() + 2 * em_ / 3,
                  panel.y + panel.height / 2, ink_.label);
        }
    }

    void draw_colour_bar(const colour_scale& scale) const {
        const rect& bar = places_.colour_bar;
        const palette& colours = scale.colours();
        const auto last = static_cast<int>(colours.size() - 1);
        draw_frame(bar);
        for (int i = 0; i < bar.height; ++i)
            fill({bar.x, bar.bottom() - 1 - i, bar.width, 1},
                 colours[((2 * i + 1) * last + bar.height) / (2 * bar.height)]);
        draw_side_axis(bar, {.low = scale.range().low, .high = scale.range().high}, places_.bar_ticks, true, false);
        draw_side_title(places_.bar_title,
                        static_cast<int>(shown_.format.width) - places_.edge - places_.inset - em_ / 2);
        if (places_.has_bar_heading)
            write(draw_text(shown_.level_unit, {em_}), bar.x, places_.header.y + places_.header.height / 2, ink_.label);
    }

    /// The title, then the key, then as much of the caption as still fits.
    void draw_header() const {
        const rect& header = places_.header;
        const int middle = header.y + header.height / 2;
        int left = header.x;
        const mask title = draw_text(shown_.title, {std::max(em_, 4 * header.height / 5), true, header.right() - left});
        write(title, left, middle, ink_.title);
        if (title.width > 0)
            left += title.width + 3 * em_ / 2;

        for (const chart::key_entry& entry : shown_.key) {
            const mask name = draw_text(entry.name, {em_});
            const int name_left = left + 4 * em_ / 3;
            if (name_left + name.width > header.right())
                break;
            fill({left, middle - places_.line, em_, 3 * places_.line}, pixel_of(entry.rgb, shown_.format.order));
            write(name, name_left, middle, ink_.label);
            left = name_left + name.width + 3 * em_ / 2;
        }

        const int size = shown_.theme == theme_kind::light ? std::max(9, 7 * em_ / 8) : em_;
        const int room = header.right() - left;
        mask caption;
        std::string text;
        for (const std::string& fact : shown_.caption) {
            text += (text.empty() ? "" : "  ·  ") + fact;
            mask longer = draw_text(text, {size});
            if (longer.width > room) {
                // Only a prefix is so long, and a part of it is better than none.
                if (caption.width == 0 && room >= 12 * em_)
                    caption = draw_text(text, {.size = size, .max_width = room});
                break;
            }
            caption = std::move(longer);
        }
        write(caption, left, middle, ink_.tick);
    }

    const chart& shown_;
    const layout& places_;
    std::vector<surface> sheets_;
    int em_;
    inks ink_;
};

std::shared_ptr<const chart_map> map_of(const chart& shown, const layout& places) {
    std::optional<value_range> levels;
    if (shown.y.measures == quantity::decibels)
        levels = {shown.y.low, shown.y.high};
    else if (shown.colour_bar && !shown.colour_bar->shows_phase())
        levels = shown.colour_bar->range();
    return std::make_shared<chart_map>(chart_map{places.panels, shown.x, shown.y, levels, shown.lower_y});
}

}  // namespace

legend::margin::margin(rect where, std::uint32_t colour)
    : area(where), paper(colour), pixels(where.width * where.height, paper) {}

void legend::margin::find_ink() {
    std::vector<std::uint32_t> inks(area.width);
    for (const std::uint32_t* row = pixels.data(); row != pixels.data() + pixels.size(); row += area.width)
        std::transform(inks.begin(), inks.end(), row, inks.begin(),
                       [this](std::uint32_t ink, std::uint32_t pixel) { return ink | (pixel ^ paper); });
    end_inked = static_cast<int>(inks.rend() - std::find_if(inks.rbegin(), inks.rend(), std::identity{}));
    first_inked =
        static_cast<int>(std::find_if(inks.begin(), inks.begin() + end_inked, std::identity{}) - inks.begin());
    // A little paper is quicker to copy than to fill.
    if (area.width - (end_inked - first_inked) < 128) {
        first_inked = 0;
        end_inked = area.width;
    }
}

void legend::margin::copy_row(int y, canvas picture, bool has_paper) const {
    std::uint32_t* row = picture.pixels + (area.y + y) * picture.stride + area.x;
    if (!has_paper && end_inked - first_inked != area.width)
        detail::vectorised([row, first = first_inked, end = end_inked, width = area.width, colour = paper] {
            std::fill(row, row + first, colour);
            std::fill(row + end, row + width, colour);
        });
    std::copy_n(pixels.data() + y * area.width + first_inked, end_inked - first_inked, row + first_inked);
}

legend::legend(const chart& shown) : places_(shown), map_(map_of(shown, places_)) {
    if (!places_.has_margins)
        return;
    const auto width = static_cast<int>(shown.format.width);
    const std::uint32_t paper = shown.ink().paper;
    // Grey shows on both ends of every colour map.
    octave_ink_ = pixel_of(0x909090, shown.format.order);
    int y = 0;
    for (const rect& panel : places_.panels) {
        strips_.emplace_back(rect{0, y, width, panel.y - y}, paper);
        sides_.push_back({margin({0, panel.y, panel.x, panel.height}, paper),
                          margin({panel.right(), panel.y, width - panel.right(), panel.height}, paper)});
        y = panel.bottom();
    }
    strips_.emplace_back(rect{0, y, width, static_cast<int>(shown.format.height) - y}, paper);

    std::vector<surface> sheets;
    sheets.reserve(strips_.size() + 2 * sides_.size());
    for (margin& strip : strips_)
        sheets.push_back(strip.sheet());
    for (side_margins& sides : sides_)
        sheets.insert(sheets.end(), {sides.left.sheet(), sides.right.sheet()});
    draughtsman(shown, places_, std::move(sheets)).draw();
    for (margin& strip : strips_)
        strip.find_ink();
    for (side_margins& sides : sides_) {
        sides.left.find_ink();
        sides.right.find_ink();
    }
}

void legend::follow_bottom_axis(const chart& shown) {
    layout places(shown);
    if (!places_.has_margins || places.panels != places_.panels) {
        *this = legend(shown);
        return;
    }
    places_ = std::move(places);
    map_ = map_of(shown, places_);
    margin& bottom = strips_.back();
    std::ranges::fill(bottom.pixels, bottom.paper);
    draughtsman(shown, places_, {bottom.sheet()}).draw();
    bottom.find_ink();
}

void legend::paint_row(int y, std::uint32_t* pixels, int held_row) const {
    if (!places_.has_margins)
        return;
    for (const margin* part : {&strips_.front(), &sides_.front().left, &sides_.front().right, &strips_.back()}) {
        const auto has = [part](int row) { return row >= part->area.y && row < part->area.bottom(); };
        if (has(y))
            part->copy_row(y - part->area.y, {pixels, 0}, has(held_row));
    }
}

void legend::rule_octaves(canvas picture) const {
    constexpr unsigned opacity = 70;
    for (int i = 0; i < std::ssize(places_.y_keys); ++i)
        for (std::size_t index = 0; places_.y_keys[i].starts_octave && index < panel_count(); ++index) {
            const rect& area = places_.panels[index];
            panel(picture, index).fill({area.x, area.bottom() - 1 - i, area.width, 1}, octave_ink_, opacity);
        }
}

void legend::paint_between_panels(canvas picture) const {
    for (const margin& strip : strips_)
        for (int y = 0; y < strip.area.height; ++y)
            strip.copy_row(y, picture);
    if (places_.has_margins)
        return;
    // Where the height does not divide among the panels, some repeat their top row.
    int covered = 0;
    for (const rect& area : places_.panels) {
        if (area.y > covered)
            std::copy_n(picture.pixels + area.y * picture.stride, area.width,
                        picture.pixels + covered * picture.stride);
        covered = area.bottom();
    }
}

}  // namespace kfft::render
