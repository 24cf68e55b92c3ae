#pragma once

#include "render/chart/chart_map.hpp"
#include "render/chart/layout.hpp"

#include <memory>

namespace kfft::render {

/// Everything in a picture that is not a panel of data: drawn once, then copied. Immutable.
class legend {
public:
    explicit legend(const chart&);

    /// Becomes the legend of a chart that differs from its own only along the bottom axis.
    void follow_bottom_axis(const chart& shown);

    [[nodiscard]] const layout& places() const { return places_; }
    /// See picture_map for `time_offset`.
    [[nodiscard]] picture_map map(double time_offset = 0) const { return picture_map(map_, time_offset); }
    [[nodiscard]] std::size_t panel_count() const { return places_.panels.size(); }
    [[nodiscard]] int panel_width() const { return places_.panels.front().width; }
    [[nodiscard]] int panel_height() const { return places_.panels.front().height; }
    [[nodiscard]] surface panel(canvas picture, std::size_t index) const {
        return surface::within(picture, places_.panels[index]);
    }

    /// Paints every pixel outside the panels, which have to be painted first.
    void paint(canvas picture) const {
        paint(picture, [](std::size_t, int, std::uint32_t*) {});
    }

    /// Paints the whole picture, calling paint_row(panel, y, pixels) for each row of each panel. Writing a row's
    /// margins together with it takes a tenth less time than coming back for them.
    template <class PaintRow>
    void paint(canvas picture, PaintRow paint_row) const {
        for (std::size_t index = 0; index < panel_count(); ++index) {
            const surface target = panel(picture, index);
            for (int y = 0; y < target.area().height; ++y) {
                if (places_.has_margins)
                    sides_[index].left.copy_row(y, picture);
                paint_row(index, y, target.row(y));
                if (places_.has_margins)
                    sides_[index].right.copy_row(y, picture);
            }
        }
        rule_octaves(picture);
        paint_between_panels(picture);
    }

    /// Paints what lies outside the panel in row `y` of a picture that has one panel and no keyboard. If the pixels
    /// still hold another row of it, only what may differ is written; a negative row is none.
    void paint_row(int y, std::uint32_t* pixels, int held_row) const;

private:
    struct margin {
        margin(rect where, std::uint32_t colour);
        [[nodiscard]] surface sheet() { return {{pixels.data(), static_cast<std::size_t>(area.width)}, area}; }
        /// Once it has been drawn on.
        void find_ink();
        void copy_row(int y, canvas picture, bool has_paper = false) const;

        rect area;
        std::uint32_t paper;
        /// The columns that hold more than paper. Reading only those keeps wide margins out of the cache.
        int first_inked = 0;
        int end_inked = 0;
        std::vector<std::uint32_t> pixels;
    };

    struct side_margins {
        margin left;
        margin right;
    };

    /// Carries the keyboard's octaves across the data, as faint lines.
    void rule_octaves(canvas) const;
    void paint_between_panels(canvas) const;

    layout places_;
    std::shared_ptr<const chart_map> map_;
    std::uint32_t octave_ink_ = 0;
    /// One per panel.
    std::vector<side_margins> sides_;
    /// Across the picture: above each panel, and below the last.
    std::vector<margin> strips_;
};

}  // namespace kfft::render
