#pragma once

#include "render/chart/chart.hpp"
#include "render/video/video_view.hpp"

namespace kfft::render {

/// An overview keeps this many floats for each of its pixels.
inline constexpr std::size_t overview_cells_per_column = 4;

/// The radial curve of each frame against time. `outline` needs only its axes and its colour bar.
[[nodiscard]] std::unique_ptr<whole_stream_view> make_video_overview(const video_view_setup&, chart outline,
                                                                     const colour_scale&);

}  // namespace kfft::render
