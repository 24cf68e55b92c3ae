#pragma once

#include "gst/common/stage.hpp"

namespace kfft::gst {

/// The stage of kfftvideometer, which posts a message for each video frame within the segment.
[[nodiscard]] std::unique_ptr<stage> make_video_messages(const stage_setup&, outlet&);

}  // namespace kfft::gst
