#pragma once

#include "gst/common/stage.hpp"

namespace kfft::gst {

/// The stage of kfftmeter, which measures audio and posts a message for each interval.
[[nodiscard]] std::unique_ptr<stage> make_meter_messages(const stage_setup&, outlet&);

}  // namespace kfft::gst
