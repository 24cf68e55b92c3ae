#include "gst/common/video_allocation.hpp"

#include "gst/common/cuda_memory.hpp"
#include "gst/common/fallible_memory.hpp"

#include <gst/video/video.h>

namespace kfft::gst {

void propose_video_allocation(GstQuery* query, guint held, GstAllocator* pinned) {
    GstCaps* caps = nullptr;
    gst_query_parse_allocation(query, &caps, nullptr);
    GstVideoInfo info;
    if (caps == nullptr || !gst_caps_is_fixed(caps) || !gst_video_info_from_caps(&info, caps))
        return;
    // Producers take an allocator for a pool of their own, and ignore a pool alone.
    if (pinned != nullptr && !is_in_cuda_memory(caps)) {
        GstAllocationParams params;
        gst_allocation_params_init(&params);
        gst_query_add_allocation_param(query, pinned, &params);
    }
    if (held > 0)
        gst_query_add_allocation_pool(query, nullptr, guint(info.size), held + 1, 0);
}

void decide_video_allocation(GstQuery* query, guint held, GstBufferPool* pool, GstAllocator* pinned) {
    GstBufferPool* first = nullptr;
    guint size = 0;
    guint least = 0;
    guint most = 0;
    gst_query_parse_nth_allocation_pool(query, 0, &first, &size, &least, &most);
    const object_ptr<GstBufferPool> decided(first);
    gst_query_set_nth_allocation_pool(query, 0, pool != nullptr ? pool : first, size, least + held,
                                      most != 0 ? most + held : 0);

    if (pool != nullptr || pinned == nullptr || gst_query_get_n_allocation_params(query) == 0)
        return;
    GstAllocator* named = nullptr;
    GstAllocationParams params;
    gst_query_parse_nth_allocation_param(query, 0, &named, &params);
    if (object_ptr<GstAllocator>(named).get() == fallible_allocator())
        gst_query_set_nth_allocation_param(query, 0, pinned, &params);
}

}  // namespace kfft::gst
