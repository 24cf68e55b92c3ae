#pragma once

#include "render/chart/chart.hpp"
#include "render/video/video_view.hpp"

namespace kfft::render {

/// The mean 2D spectrum of all frames. `shown` is the chart of one frame's.
[[nodiscard]] std::unique_ptr<whole_stream_view> make_video_average(const video_view_setup&, const chart& shown);

}  // namespace kfft::render
