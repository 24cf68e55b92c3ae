#pragma once

#include "render/chart/chart.hpp"
#include "render/chart/keyboard.hpp"
#include "render/chart/surface.hpp"
#include "render/chart/ticks.hpp"

namespace kfft::render {

/// Where the parts of a chart lie. Parts that have no room are left out. The range of a time axis moves nothing, and
/// neither does one of moving levels.
struct layout {
    explicit layout(const chart&);

    /// The size of the labels' font, and the unit of every margin.
    int em = 0;
    /// The thickness of lines.
    int line = 1;
    /// All of one size, from the top down.
    std::vector<rect> panels;

    /// False where the panels fill the picture, and nothing below applies.
    bool has_margins = false;
    /// For the title, the key and the caption; empty if there is no room or nothing to say.
    rect header;
    /// Empty if left out.
    rect colour_bar;
    /// Whether the unit stands over the colour bar, and not in each of its labels.
    bool has_bar_heading = false;
    bool has_panel_names = false;
    /// Empty where an axis has no title, and then its labels carry their unit.
    std::string x_title;
    std::string y_title;
    std::string bar_title;
    /// The room that a title takes, across its own direction.
    int title_line = 0;
    /// From the picture's edge to whatever is nearest to it.
    int edge = 0;
    /// What a square panel adds to that on the left and on the right.
    int inset = 0;
    /// Empty where an axis has no keyboard.
    std::vector<key_pixel> x_keys;
    std::vector<key_pixel> y_keys;
    /// The length of the keys under the panels, to their left and to their right; 0 where there are none.
    int keys_below = 0;
    int keys_left = 0;
    int keys_right = 0;
    std::vector<tick> x_ticks;
    /// The size of their labels, which is under `em` where that lets every band have one.
    int x_label_size = 0;
    std::vector<tick> y_ticks;
    /// Those of a chart's lower_y.
    std::vector<tick> lower_ticks;
    std::vector<tick> bar_ticks;

    [[nodiscard]] const std::vector<tick>& y_ticks_of(const chart& shown, std::size_t panel) const {
        return panel > 0 && shown.lower_y ? lower_ticks : y_ticks;
    }
    /// Pixels from a frame to the end of a labelled tick, and to its label.
    [[nodiscard]] int tick_length() const { return (em + 1) / 3; }
    [[nodiscard]] int label_distance() const { return line + tick_length() + em / 4; }

private:
    void fill_picture(const chart&);
    /// Each takes its part from the sides of `room`.
    void take_header(const chart&, rect& room);
    void choose_titles(const chart&);
    void take_side_axis(const chart&, int panel_height, rect& room);
    void take_colour_bar(const chart&, rect& room);
    void take_panel_names(const chart&, int panel_height, rect& room);
    void choose_y_ticks(const chart&, int panel_height);
    void choose_bar_ticks(const chart&, int height);
    void choose_x_ticks(const chart&, int width);
    /// Cuts the room of the one panel down to a square, and centres that with its axes and its colour bar.
    void make_square(const chart&, rect& room);
    /// Returns whether each band of an octave scale has found room for its label.
    bool label_every_band(const axis&, int width);
    [[nodiscard]] int widest(const std::vector<tick>&, int size) const;
    /// The same, but for moving levels enough for any of them.
    [[nodiscard]] int label_room(const chart&, const axis&, const std::vector<tick>&, bool has_title) const;
};

}  // namespace kfft::render
