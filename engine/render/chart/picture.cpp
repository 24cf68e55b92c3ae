#include "render/chart/picture.hpp"

namespace kfft::render {

picture_settings picture_settings::of(const option_set& options) {
    using detail::option;
    return {.view = option<view_kind>(options, "view"),
            .span = option<double>(options, "span"),
            .min_db = option<double>(options, "min-db"),
            .max_db = option<double>(options, "max-db"),
            .colormap = option<render::colormap>(options, "colormap"),
            .legend = option<bool>(options, "legend"),
            .title = options.text("title"),
            .reassign = option<bool>(options, "reassign"),
            .peak_hold = option<double>(options, "peak-hold"),
            .fall_time = option<double>(options, "fall-time"),
            .freq_scale_chosen = options.is_set("freq-scale") || options.text("preset") != "none",
            .min_db_chosen = options.is_set("min-db"),
            .max_db_chosen = options.is_set("max-db")};
}

}  // namespace kfft::render
