#pragma once

#include "render/layout.hpp"

namespace kfft::render {

/// Everything in a picture that is not a panel of data: drawn once, then copied. Immutable.
class legend {
public:
    explicit legend(const chart&);

    [[nodiscard]] const layout& places() const { return places_; }
    [[nodiscard]] std::size_t panel_count() const { return places_.panels.size(); }
    [[nodiscard]] int panel_width() const { return places_.panels.front().width; }
    [[nodiscard]] int panel_height() const { return places_.panels.front().height; }
    [[nodiscard]] surface panel(canvas picture, std::size_t index) const {
        return surface::within(picture, places_.panels[index]);
    }

    /// Paints every pixel outside the panels, which have to be painted first.
    void paint(canvas) const;

private:
    struct margin {
        rect area;
        std::vector<std::uint32_t> pixels;
    };

    layout places_;
    std::vector<margin> margins_;
};

}  // namespace kfft::render
