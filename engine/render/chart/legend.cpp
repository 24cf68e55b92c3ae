#include "render/chart/legend.hpp"

#include "render/chart/text.hpp"

#include <algorithm>
#include <climits>

namespace kfft::render {
namespace {

constexpr std::uint32_t paper = 0x14151a;
constexpr std::uint32_t frame_ink = 0x4a4d57;
constexpr std::uint32_t tick_ink = 0x9a9ea9;
constexpr std::uint32_t label_ink = 0xd2d5dc;
constexpr std::uint32_t title_ink = 0xffffff;

/// Draws a chart's legend on the surfaces that make up its margins.
class draughtsman {
public:
    draughtsman(const chart& shown, const layout& places, std::vector<surface> sheets)
        : shown_(shown), places_(places), sheets_(std::move(sheets)), em_(places.em) {}

    void draw() const {
        for (const rect& panel : places_.panels)
            draw_frame(panel);
        for (const rect& panel : places_.panels)
            draw_side_axis(panel, shown_.y, places_.y_ticks, false, places_.panels.size() > 1);
        draw_bottom_axis(places_.panels.back());
        if (places_.has_panel_names)
            draw_panel_names();
        if (shown_.colour_bar && places_.colour_bar.width > 0)
            draw_colour_bar(*shown_.colour_bar);
        if (places_.header.height > 0)
            draw_header();
    }

private:
    void fill_with_pixel(rect box, std::uint32_t pixel) const {
        for (const surface& sheet : sheets_)
            sheet.fill(box, pixel);
    }

    void fill(rect box, std::uint32_t rgb) const { fill_with_pixel(box, pixel_of(rgb, shown_.format.order)); }

    void write(const mask& text, int left, int middle, std::uint32_t rgb) const {
        for (const surface& sheet : sheets_)
            sheet.stamp(text, left, middle - text.height / 2, pixel_of(rgb, shown_.format.order));
    }

    void draw_frame(rect box) const {
        const int line = places_.line;
        for (const int y : {box.y - line, box.bottom()})
            fill({box.x - line, y, box.width + 2 * line, line}, frame_ink);
        for (const int x : {box.x - line, box.right()})
            fill({x, box.y, line, box.height}, frame_ink);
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
            fill({on_right ? box.right() : box.x - length, y - places_.line / 2, length, places_.line}, tick_ink);
            const mask text = draw_text(mark.label, {em_});
            const int distance = places_.label_distance();
            write(text, on_right ? box.right() + distance : box.x - distance - text.width,
                  stacked ? std::clamp(y, box.y + em_ / 2, box.bottom() - em_ / 2) : y, label_ink);
        }
    }

    void draw_bottom_axis(rect box) const {
        const int middle = box.bottom() + places_.label_distance() + em_ / 2;
        int taken_until = INT_MIN;
        for (const tick& mark : places_.x_ticks) {
            const int x = box.x + shown_.x.pixel_of(mark.value, box.width);
            fill({x - places_.line / 2, box.bottom(), places_.line, length_of(mark)}, tick_ink);
            const mask text = draw_text(mark.label, {em_});
            const int left =
                std::max(0, std::min(x - text.width / 2, static_cast<int>(shown_.format.width) - text.width - 1));
            if (text.width == 0 || left < taken_until)
                continue;
            write(text, left, middle, label_ink);
            taken_until = left + text.width + em_ / 3;
        }
        if (places_.unit_line > 0) {
            const mask text = draw_text("cycles per pixel", {em_});
            write(text, box.x + (box.width - text.width) / 2, middle + places_.unit_line, tick_ink);
        }
    }

    void draw_panel_names() const {
        for (std::size_t i = 0; i < places_.panels.size(); ++i) {
            const rect& panel = places_.panels[i];
            write(draw_text(shown_.panel_names[i], {em_, true, 4 * em_}), panel.right() + 2 * em_ / 3,
                  panel.y + panel.height / 2, label_ink);
        }
    }

    void draw_colour_bar(const colour_scale& scale) const {
        const rect& bar = places_.colour_bar;
        const palette& colours = scale.colours();
        const auto last = static_cast<int>(colours.size() - 1);
        draw_frame(bar);
        for (int i = 0; i < bar.height; ++i)
            fill_with_pixel({bar.x, bar.bottom() - 1 - i, bar.width, 1},
                            colours[((2 * i + 1) * last + bar.height) / (2 * bar.height)]);
        draw_side_axis(bar, {.low = scale.range().low, .high = scale.range().high}, places_.bar_ticks, true, false);
        if (places_.has_bar_heading)
            write(draw_text(shown_.level_unit, {em_}), bar.x, places_.header.y + places_.header.height / 2, label_ink);
    }

    /// The title, then the key, then as much of the caption as still fits.
    void draw_header() const {
        const rect& header = places_.header;
        const int middle = header.y + header.height / 2;
        int left = places_.panels.front().x;
        const mask title = draw_text(shown_.title, {std::max(em_, 4 * header.height / 5), true, header.right() - left});
        write(title, left, middle, title_ink);
        if (title.width > 0)
            left += title.width + 3 * em_ / 2;

        for (const chart::key_entry& entry : shown_.key) {
            const mask name = draw_text(entry.name, {em_});
            const int name_left = left + 4 * em_ / 3;
            if (name_left + name.width > header.right())
                break;
            fill({left, middle - places_.line, em_, 3 * places_.line}, entry.rgb);
            write(name, name_left, middle, label_ink);
            left = name_left + name.width + 3 * em_ / 2;
        }

        mask caption;
        std::string text;
        for (const std::string& fact : shown_.caption) {
            text += (text.empty() ? "" : "  ·  ") + fact;
            mask longer = draw_text(text, {em_});
            if (left + longer.width > header.right())
                break;
            caption = std::move(longer);
        }
        write(caption, left, middle, tick_ink);
    }

    const chart& shown_;
    const layout& places_;
    std::vector<surface> sheets_;
    int em_;
};

}  // namespace

legend::margin::margin(rect where, pixel_order order)
    : area(where), pixels(where.width * where.height, pixel_of(paper, order)) {}

void legend::margin::copy_row(int y, canvas picture) const {
    std::copy_n(pixels.data() + y * area.width, area.width, picture.pixels + (area.y + y) * picture.stride + area.x);
}

legend::legend(const chart& shown) : places_(shown) {
    if (!places_.has_margins)
        return;
    const auto width = static_cast<int>(shown.format.width);
    const pixel_order order = shown.format.order;
    int y = 0;
    for (const rect& panel : places_.panels) {
        strips_.emplace_back(rect{0, y, width, panel.y - y}, order);
        sides_.push_back({margin({0, panel.y, panel.x, panel.height}, order),
                          margin({panel.right(), panel.y, width - panel.right(), panel.height}, order)});
        y = panel.bottom();
    }
    strips_.emplace_back(rect{0, y, width, static_cast<int>(shown.format.height) - y}, order);

    std::vector<surface> sheets;
    sheets.reserve(strips_.size() + 2 * sides_.size());
    for (margin& strip : strips_)
        sheets.push_back(strip.sheet());
    for (side_margins& sides : sides_)
        sheets.insert(sheets.end(), {sides.left.sheet(), sides.right.sheet()});
    draughtsman(shown, places_, std::move(sheets)).draw();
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
