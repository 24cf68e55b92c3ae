#pragma once

#include <kfft/option_keys.hpp>
#include <kfft/picture.hpp>

#include <cstdint>

namespace kfft::render {

/// The pixels with which everything but the data is drawn.
struct inks {
    inks(theme_kind, bool is_transparent, pixel_order);

    /// Around the panels, and inside those of a graph.
    std::uint32_t paper;
    std::uint32_t ground;
    /// A graph's grid, and the lanes of its black keys.
    std::uint32_t rule;
    std::uint32_t lane;
    std::uint32_t frame;
    std::uint32_t tick;
    std::uint32_t label;
    std::uint32_t title;
    std::uint32_t peak;
    std::uint32_t white_key;
    std::uint32_t black_key;
};

}  // namespace kfft::render
