#pragma once

#include "options/parts.hpp"
#include "render/chart/axis.hpp"
#include "render/chart/palette.hpp"
#include "render/chart/theme.hpp"

#include <cmath>
#include <optional>
#include <string>
#include <vector>

namespace kfft::render {

/// What a picture shows, as its legend has to tell it.
struct chart {
    struct key_entry {
        std::string name;
        std::uint32_t rgb;
    };

    picture_format format{};
    /// Without a legend the panels fill the picture.
    bool with_legend = true;
    std::string title{};
    /// Facts about the source and the analysis. The last ones are dropped first.
    std::vector<std::string> caption{};
    /// One per panel, from the top down.
    std::vector<std::string> panel_names{""};
    axis x{};
    axis y{};
    /// Takes the place of `y` in all panels but the first. The panels' names then serve as the titles of both.
    std::optional<axis> lower_y{};
    /// The x axis has no ticks under this value.
    double first_x = -HUGE_VAL;
    std::optional<colour_scale> colour_bar{};
    /// Stands over a colour bar of levels.
    std::string level_unit = "dB";
    /// The names of curves.
    std::vector<key_entry> key{};
    theme_kind theme = theme_kind::dark;
    bool is_transparent = false;
    /// Whether the range of levels changes from picture to picture, which must not move the panels.
    bool has_moving_levels = false;

    /// Whether it is a 2D spectrum, whose angles are true only in a square panel.
    [[nodiscard]] bool is_plane() const {
        return x.measures == quantity::cycles_per_pixel && y.measures == quantity::cycles_per_pixel;
    }
    [[nodiscard]] const axis& y_of(std::size_t panel) const { return panel > 0 && lower_y ? *lower_y : y; }
    [[nodiscard]] inks ink() const { return {theme, is_transparent, format.order}; }
};

/// Some facts, with the prefix and the switch of the options.
[[nodiscard]] std::vector<std::string> caption_of(const option_set&, std::vector<std::string> facts);
/// A chart with no axes yet. `facts` make up its caption.
[[nodiscard]] chart outline_of(const option_set&, const picture_format&, std::vector<std::string> facts);
/// Two such facts: "Hann" or "Kaiser (β 14)", and "smoothed over 2 s".
[[nodiscard]] std::string window_text(const detail::window_part&);
[[nodiscard]] std::string smoothing_text(double seconds);

}  // namespace kfft::render
