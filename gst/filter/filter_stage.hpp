#pragma once

#include "gst/common/stage.hpp"

#include <kfft/audio_filter.hpp>

#include <functional>

namespace kfft::gst {

enum class filter_timing {
    /// Each buffer leaves at once with its own timestamps, and the sound rings on across breaks.
    immediate,
    /// The filter holds samples back, which leave later with the time at which they came.
    aligned
};

using filter_maker = std::function<std::shared_ptr<audio_filter>(const stage_setup&)>;

/// Gives a buffer for each input, and what is left at the end. It never counts on timestamps to be even, so jitter and
/// drift pass through and leave the samples alone.
[[nodiscard]] std::unique_ptr<stage> make_filter_stage(filter_maker maker, filter_timing timing,
                                                       const stage_setup& setup, outlet& out);

}  // namespace kfft::gst
