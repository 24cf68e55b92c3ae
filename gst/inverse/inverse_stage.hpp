#pragma once

#include "gst/common/stage.hpp"

namespace kfft::gst {

/// The stage of kfftinverse, which pushes the sound or pictures that numbers stand for. It reads no output caps, and
/// throws kfft::error for numbers that cannot be inverted.
[[nodiscard]] std::unique_ptr<stage> make_inverse_stage(const stage_setup&, outlet&);

}  // namespace kfft::gst
