// Allocation queries of an element whose frames go to a device.
#pragma once

#include <gst/gst.h>

namespace kfft::gst {

/// Answers upstream: asks for `held` more buffers, and offers `pinned`, if not null, for video in system memory.
void propose_video_allocation(GstQuery* query, guint held, GstAllocator* pinned);

/// Amends what outlet::prepare_allocation() has decided: `held` more buffers, from `pool` or else with `pinned`. Either
/// may be null. A special pool or allocator of downstream's keeps its memory.
void decide_video_allocation(GstQuery* query, guint held, GstBufferPool* pool, GstAllocator* pinned);

}  // namespace kfft::gst
