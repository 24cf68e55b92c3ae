// GLib and GStreamer abort the process when memory runs out, so whatever can be large is allocated here.
#pragma once

#include "gst/common/handles.hpp"

#include <span>

namespace kfft::gst {

/// Gives system memory that is aligned to a cache line, or null. Lasts as long as the process.
[[nodiscard]] GstAllocator* fallible_allocator();

/// Both throw std::bad_alloc.
[[nodiscard]] buffer_ptr allocate_buffer(std::size_t size);
[[nodiscard]] bytes_ptr bytes_of(std::span<const float> values);

}  // namespace kfft::gst
