#pragma once

#include "gst/common/handles.hpp"

#include <kfft/video_stream.hpp>

namespace kfft::gst {

/// Gives system memory that a device reads and writes at the speed of the bus, and plain memory when there is no more
/// of that. Null if `source` is empty. Any thread may use it, for as long as it likes.
[[nodiscard]] object_ptr<GstAllocator> make_pinned_allocator(pinned_allocator source);

}  // namespace kfft::gst
