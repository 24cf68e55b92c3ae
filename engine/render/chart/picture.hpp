#pragma once

#include "options/parts.hpp"

#include <kfft/picture.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace kfft::render {

/// How to show a spectrum. Each field up to `time_axis` is the element's property of the same name.
struct picture_settings {
    view_kind view = view_kind::spectrogram;
    double span = 10;
    double min_db = -120;
    double max_db = 0;
    kfft::colormap colormap = colormap::inferno;
    bool legend = true;
    std::string title{};
    bool reassign = false;
    /// Seconds for which bars and lines mark a peak; 0 shows no marks.
    double peak_hold = 1;
    /// Seconds that a bar or line takes to fall through the picture's whole range.
    double fall_time = 1.5;
    bool caption = true;
    std::string caption_prefix{};
    bool auto_range = false;
    std::string colors{};
    theme_kind theme = theme_kind::dark;
    bool transparent = false;
    time_labels time_axis = time_labels::age;

    /// Whether the user set these. Where not, a view may choose what suits it.
    bool freq_scale_chosen = false;
    bool min_db_chosen = false;
    bool max_db_chosen = false;

    [[nodiscard]] static picture_settings of(const option_set& options);
    friend bool operator==(const picture_settings&, const picture_settings&) = default;
};

using kfft::can_draw_legend;
using kfft::canvas;
using kfft::pixel_order;

/// The settings as they apply to pictures of this format.
[[nodiscard]] inline picture_settings fitted_to(const picture_format& format, picture_settings picture) {
    picture.transparent = picture.transparent && !format.is_opaque;
    return picture;
}

}  // namespace kfft::render
