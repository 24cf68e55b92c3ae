#include "gst/common/fallible_memory.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <new>

namespace kfft::gst {
namespace {

/// A video frame spans more small pages than the TLB holds. It is only advice, so failure is harmless.
void ask_for_huge_pages([[maybe_unused]] guint8* data, [[maybe_unused]] gsize size) {
#ifdef MADV_HUGEPAGE
    constexpr gsize huge_page = gsize{2} << 20;
    const gsize skipped = -reinterpret_cast<std::uintptr_t>(data) % huge_page;
    if (size >= skipped + huge_page)
        madvise(data + skipped, (size - skipped) / huge_page * huge_page, MADV_HUGEPAGE);
#endif
}

GstMemory* try_allocate(GstAllocator*, gsize size, GstAllocationParams* params) {
    const gsize mask = params->align | 63;
    const gsize total = params->prefix + size + params->padding;
    void* block = g_try_malloc(total + mask);
    if (block == nullptr)
        return nullptr;
    auto* data = static_cast<guint8*>(block) + (-reinterpret_cast<std::uintptr_t>(block) & mask);
    ask_for_huge_pages(data, total);
    std::memset(data, 0, params->prefix);
    std::memset(data + params->prefix + size, 0, params->padding);
    return gst_memory_new_wrapped(params->flags, data, total, params->prefix, size, block, g_free);
}

}  // namespace

GType register_allocator(const char* name, allocate_function allocate) {
    // Each of our plugins has a copy of this file.
    if (const GType earlier = g_type_from_name(name))
        return earlier;
    GTypeInfo info{};
    info.class_size = sizeof(GstAllocatorClass);
    info.class_init = [](gpointer type, gpointer function) {
        static_cast<GstAllocatorClass*>(type)->alloc = reinterpret_cast<allocate_function>(function);
    };
    info.class_data = reinterpret_cast<gpointer>(allocate);
    info.instance_size = sizeof(GstAllocator);
    return g_type_register_static(GST_TYPE_ALLOCATOR, name, &info, GTypeFlags{});
}

GstAllocator* new_system_allocator(GType type) {
    auto* made = static_cast<GstAllocator*>(gst_object_ref_sink(g_object_new(type, nullptr)));
    made->mem_type = GST_ALLOCATOR_SYSMEM;
    return made;
}

GstAllocator* fallible_allocator() {
    static GstAllocator* const allocator = [] {
        GstAllocator* made = new_system_allocator(register_allocator("GstKfftAllocator", try_allocate));
        GST_OBJECT_FLAG_SET(made, GST_OBJECT_FLAG_MAY_BE_LEAKED);
        return made;
    }();
    return allocator;
}

buffer_ptr allocate_buffer(std::size_t size) {
    buffer_ptr buffer(gst_buffer_new_allocate(fallible_allocator(), size, nullptr));
    if (!buffer)
        throw std::bad_alloc();
    return buffer;
}

bytes_ptr bytes_of(std::span<const float> values) {
    auto* copy = g_try_new(float, values.size());
    if (copy == nullptr && !values.empty())
        throw std::bad_alloc();
    std::copy(values.begin(), values.end(), copy);
    return bytes_ptr(g_bytes_new_take(copy, values.size_bytes()));
}

}  // namespace kfft::gst
