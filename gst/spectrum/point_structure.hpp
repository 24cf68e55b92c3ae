#pragma once

#include <kfft/picture.hpp>

#include <gst/gst.h>

#include <utility>

namespace kfft::gst {

/// What the `locate` signal returns: a new structure with a field for each value that the point has, or null.
[[nodiscard]] inline GstStructure* point_structure(const picture_map& map, double x, double y) {
    const std::optional<picture_point> point = map.locate(x, y);
    if (!point)
        return nullptr;
    GstStructure* fields = gst_structure_new("kfft-point", "panel", G_TYPE_UINT, guint(point->panel), nullptr);
    for (const auto& [name, value] : {std::pair{"time", point->time},
                                      {"age", point->age},
                                      {"frequency", point->frequency},
                                      {"level", point->level},
                                      {"horizontal", point->horizontal},
                                      {"vertical", point->vertical},
                                      {"phase", point->phase},
                                      {"min-db", map.min_db()},
                                      {"max-db", map.max_db()}})
        if (value)
            gst_structure_set(fields, name, G_TYPE_DOUBLE, *value, nullptr);
    return fields;
}

}  // namespace kfft::gst
