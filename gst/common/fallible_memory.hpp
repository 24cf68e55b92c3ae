// GLib and GStreamer abort the process when memory runs out, so whatever can be large is allocated here.
#pragma once

#include "gst/common/handles.hpp"

#include <span>

namespace kfft::gst {

/// Gives system memory that is aligned to a cache line, or null. Lasts as long as the process.
[[nodiscard]] GstAllocator* fallible_allocator();

/// For other allocators of system memory: a type, and a new instance of it.
using allocate_function = GstMemory* (*)(GstAllocator*, gsize, GstAllocationParams*);
[[nodiscard]] GType register_allocator(const char* name, allocate_function allocate);
[[nodiscard]] GstAllocator* new_system_allocator(GType type);

/// Both throw std::bad_alloc.
[[nodiscard]] buffer_ptr allocate_buffer(std::size_t size);
[[nodiscard]] bytes_ptr bytes_of(std::span<const float> values);

}  // namespace kfft::gst
