// The files under kernels/opencl/video: their jobs as C++, and their text, embedded at build time.
#pragma once

#include "fft/device/jobs.hpp"

#include <string_view>

namespace kfft::detail::video {

using gpu::row_place;

#include "kernels/opencl/video/jobs.h"

namespace kernel_text {

extern const std::string_view video_basics;
extern const std::string_view pixels;
extern const std::string_view present;
extern const std::string_view measure;
extern const std::string_view frame_columns;
extern const std::string_view frame_rows;

}  // namespace kernel_text
}  // namespace kfft::detail::video
