#include "gst/common/cuda_memory.hpp"

#include "gst/common/luma_layout.hpp"
#include "gst/common/video_format.hpp"

#include <kfft/error.hpp>

#include <dlfcn.h>

#include <type_traits>

namespace kfft::gst {
namespace {

constexpr const char* caps_feature = "memory:CUDAMemory";
constexpr const char* memory_type = "gst.cuda.memory";
/// Both the type of the GstContext and its field.
constexpr const char* context_name = "gst.cuda.context";

/// The start of a GstCudaMemory.
struct cuda_memory {
    GstMemory base;
    GstObject* context;
};

struct cuda_library {
    gboolean (*load_driver)() = nullptr;
    void (*init_memory)() = nullptr;
    void* (*handle_of)(GstObject* context) = nullptr;
    gboolean (*ensure_context)(GstElement*, gint device, GstObject** context) = nullptr;
    GstBufferPool* (*new_pool)(GstObject* context) = nullptr;
    /// Only from GStreamer 1.24. Before that, a producer waits before it pushes.
    void (*sync_memory)(GstMemory*) = nullptr;
    bool is_usable = false;

    cuda_library() {
        void* library = dlopen("libgstcuda-1.0.so.0", RTLD_NOW | RTLD_LOCAL);
        const auto find = [library](auto& function, const char* name) {
            function = reinterpret_cast<std::remove_reference_t<decltype(function)>>(dlsym(library, name));
            return function != nullptr;
        };
        is_usable = library != nullptr && find(load_driver, "gst_cuda_load_library") &&
                    find(init_memory, "gst_cuda_memory_init_once") && find(handle_of, "gst_cuda_context_get_handle") &&
                    find(ensure_context, "gst_cuda_ensure_element_context") &&
                    find(new_pool, "gst_cuda_buffer_pool_new") && load_driver();
        if (!is_usable)
            return;
        find(sync_memory, "gst_cuda_memory_sync");
        init_memory();
    }
};

const cuda_library& library() {
    static const cuda_library loaded;
    return loaded;
}

using query_ptr = std::unique_ptr<GstQuery, mini_object_release>;
using context_ptr = std::unique_ptr<GstContext, mini_object_release>;

object_ptr<GstObject> context_within(const GstContext* wrapper) {
    const GValue* value =
        wrapper != nullptr ? gst_structure_get_value(gst_context_get_structure(wrapper), context_name) : nullptr;
    const bool holds_one = value != nullptr && G_VALUE_HOLDS_OBJECT(value);
    return object_ptr<GstObject>(holds_one ? static_cast<GstObject*>(g_value_dup_object(value)) : nullptr);
}

object_ptr<GstObject> context_of_peer(GstPad* pad) {
    const query_ptr query(gst_query_new_context(context_name));
    GstContext* answer = nullptr;
    if (gst_pad_peer_query(pad, query.get()))
        gst_query_parse_context(query.get(), &answer);
    return context_within(answer);
}

object_ptr<GstObject> context_of_application(GstElement* element) {
    const auto given = [element] {
        return context_within(context_ptr(gst_element_get_context(element, context_name)).get());
    };
    if (auto known = given())
        return known;
    gst_element_post_message(element, gst_message_new_need_context(GST_OBJECT(element), context_name));
    return given();
}

GstObject* context_of(GstBuffer* buffer) {
    GstMemory* memory = gst_buffer_n_memory(buffer) == 1 ? gst_buffer_peek_memory(buffer, 0) : nullptr;
    const bool is_cuda = memory != nullptr && memory->allocator != nullptr && gst_memory_is_type(memory, memory_type);
    return is_cuda ? reinterpret_cast<cuda_memory*>(memory)->context : nullptr;
}

}  // namespace

caps_ptr in_cuda_memory(const GstCaps* video) {
    caps_ptr caps(gst_caps_copy(video));
    gst_caps_set_features_simple(caps.get(), gst_caps_features_from_string(caps_feature));
    return caps;
}

bool is_in_cuda_memory(const GstCaps* caps, guint index) {
    const GstCapsFeatures* features = index < gst_caps_get_size(caps) ? gst_caps_get_features(caps, index) : nullptr;
    return features != nullptr && !gst_caps_features_is_any(features) &&
           gst_caps_features_contains(features, caps_feature);
}

caps_ptr readable_cuda_caps() {
    std::vector<GstVideoFormat> formats = readable_video_formats();
    std::erase_if(formats, [](GstVideoFormat format) { return !luma_layout_of(gst_video_format_get_info(format)); });
    return in_cuda_memory(caps_ptr(gst_video_make_raw_caps(formats.data(), guint(formats.size()))).get());
}

caps_ptr in_order_of_memory(caps_ptr offers, const GstCaps* input, GstPad* source) {
    bool stays_on_device = false;
    if (is_in_cuda_memory(input)) {
        const caps_ptr taken(gst_pad_peer_query_caps(source, nullptr));
        for (guint i = 0; i < gst_caps_get_size(taken.get()); ++i)
            stays_on_device |= is_in_cuda_memory(taken.get(), i);
    }
    caps_ptr ordered(gst_caps_new_empty());
    for (const bool on_device : {stays_on_device, !stays_on_device})
        for (guint i = 0; i < gst_caps_get_size(offers.get()); ++i)
            if (is_in_cuda_memory(offers.get(), i) == on_device)
                gst_caps_append(ordered.get(), gst_caps_copy_nth(offers.get(), i));
    return ordered;
}

cuda_place cuda_place::sharing(GstObject* context) {
    cuda_place place;
    if (context != nullptr && library().is_usable)
        place.context_.reset(static_cast<GstObject*>(gst_object_ref(context)), gst_object_unref);
    return place;
}

cuda_place cuda_place::for_caps(GstBaseTransform* element, const GstCaps* input, const GstCaps* output) {
    const bool writes_cuda = is_in_cuda_memory(output);
    object_ptr<GstObject> found = is_in_cuda_memory(input) ? context_of_peer(element->sinkpad) : nullptr;
    // A producer that does not tell its context shows it with its first frame.
    if (!writes_cuda)
        return sharing(found.get());
    if (!found)
        found = context_of_peer(element->srcpad);
    if (!found)
        found = context_of_application(GST_ELEMENT(element));
    if (GstObject* made = nullptr;
        !found && library().is_usable && library().ensure_context(GST_ELEMENT(element), -1, &made))
        found.reset(made);
    if (cuda_place place = sharing(found.get()))
        return place;
    throw backend_error("downstream asks for CUDA memory, which needs NVIDIA's driver and GStreamer's "
                        "libgstcuda; leave memory:CUDAMemory out of the caps");
}

cuda_place cuda_place::of(GstBuffer* buffer) {
    return sharing(context_of(buffer));
}

cuda_context cuda_place::for_engine(bool takes_results) const {
    return context_ ? cuda_context{library().handle_of(context_.get()), context_, takes_results} : cuda_context{};
}

object_ptr<GstBufferPool> cuda_place::make_pool() const {
    return object_ptr<GstBufferPool>(library().new_pool(context_.get()));
}

bool cuda_place::holds(GstBuffer* buffer) const {
    return context_ && context_of(buffer) == context_.get();
}

GstMapFlags cuda_place::device_access(GstBuffer* buffer, GstMapFlags access) {
    if (library().sync_memory != nullptr)
        library().sync_memory(gst_buffer_peek_memory(buffer, 0));
    return GstMapFlags(access | GST_MAP_FLAG_LAST << 1);
}

}  // namespace kfft::gst
