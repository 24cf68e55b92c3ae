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

struct picture_format {
    std::size_t width = 1280;
    std::size_t height = 720;
    pixel_order order = pixel_order::bgra;
    /// Whether it is painted into memory of its own, and converted from there.
    bool is_converted = false;
    /// Whether alpha is dropped on the way to the viewer.
    bool is_opaque = false;

    friend bool operator==(const picture_format&, const picture_format&) = default;
};

/// The settings as they apply to pictures of this format.
[[nodiscard]] inline picture_settings fitted_to(const picture_format& format, picture_settings picture) {
    picture.transparent = picture.transparent && !format.is_opaque;
    return picture;
}

/// What a picture_spec holds.
struct picture_facts {
    picture_format format{};
    unsigned rate_numerator = 0;
    unsigned rate_denominator = 1;
    std::vector<std::string> channel_names{};

    [[nodiscard]] static const picture_facts& of(const picture_spec& spec) { return *spec.facts_; }
    friend bool operator==(const picture_facts&, const picture_facts&) = default;
};

}  // namespace kfft::render
