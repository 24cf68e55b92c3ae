#pragma once

#include "gst/gl/device.hpp"

#include <kfft/error.hpp>

#include <utility>

namespace kfft::gl {

/// The texture of one of a buffer's planes, for as long as this lives inside device::run(). It waits for the context
/// that wrote the buffer, and leaves the mark that the next one waits for.
class mapped_texture {
public:
    /// Throws kfft::error unless the buffer holds a 2D texture of at least this size.
    mapped_texture(const device& gpu, GstBuffer* buffer, extent size, GstMapFlags access, unsigned plane = 0)
        : context_(gpu.context()), sync_(gst_buffer_get_gl_sync_meta(buffer)) {
        GstMemory* memory = gst_buffer_n_memory(buffer) > plane ? gst_buffer_peek_memory(buffer, plane) : nullptr;
        if (memory == nullptr || !gst_is_gl_memory(memory) || !fits(GST_GL_MEMORY_CAST(memory), size) ||
            !gst_memory_map(memory, &map_, GstMapFlags(access | GST_MAP_GL)))
            throw data_error("a video buffer does not hold the texture that its caps describe; put glupload in front");
        if (sync_ != nullptr && access == GST_MAP_READ)
            gst_gl_sync_meta_wait(std::exchange(sync_, nullptr), context_);
        else if (sync_ == nullptr && access == GST_MAP_WRITE && gst_buffer_is_writable(buffer))
            sync_ = gst_buffer_add_gl_sync_meta(context_, buffer);
    }
    ~mapped_texture() {
        gst_memory_unmap(map_.memory, &map_);
        if (sync_ != nullptr)
            gst_gl_sync_meta_set_sync_point(sync_, context_);
    }
    mapped_texture(const mapped_texture&) = delete;
    mapped_texture& operator=(const mapped_texture&) = delete;

    [[nodiscard]] texture_id id() const { return {gst_gl_memory_get_texture_id(GST_GL_MEMORY_CAST(map_.memory))}; }
    [[nodiscard]] int channel_bits() const {
        switch (gst_gl_memory_get_texture_format(GST_GL_MEMORY_CAST(map_.memory))) {
        case GST_GL_R16:
        case GST_GL_RG16:
        case GST_GL_RGBA16: return 16;
        case GST_GL_RGB10_A2: return 10;
        default: return 8;
        }
    }

private:
    static bool fits(GstGLMemory* memory, extent size) {
        return gst_gl_memory_get_texture_target(memory) == GST_GL_TEXTURE_TARGET_2D &&
               gst_gl_memory_get_texture_width(memory) >= size.width &&
               gst_gl_memory_get_texture_height(memory) >= size.height;
    }

    GstGLContext* context_;
    GstGLSyncMeta* sync_;
    GstMapInfo map_{};
};

}  // namespace kfft::gl
