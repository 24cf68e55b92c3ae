// GStreamer's CUDA memory. libgstcuda is unstable and its headers need the CUDA toolkit, so it is loaded at run time.
#pragma once

#include "gst/common/handles.hpp"

#include <kfft/video_stream.hpp>

#include <gst/base/gstbasetransform.h>

namespace kfft::gst {

/// A copy of video caps, for CUDA memory.
[[nodiscard]] caps_ptr in_cuda_memory(const GstCaps* video);
/// Whether one structure of the caps names CUDA memory. Caps that take any memory do not.
[[nodiscard]] bool is_in_cuda_memory(const GstCaps* caps, guint index = 0);
/// The video whose luma a kernel can read where it lies.
[[nodiscard]] caps_ptr readable_cuda_caps();

/// Puts the offers in CUDA memory first if the input lies there and downstream names it, and otherwise last. A sink
/// that takes anything expects memory that it can read.
[[nodiscard]] caps_ptr in_order_of_memory(caps_ptr offers, const GstCaps* input, GstPad* source);

/// A GstCudaContext, or none. Copies share it.
class cuda_place {
public:
    /// The context of the producer if the input is in CUDA memory, and otherwise the consumer's, the application's or
    /// a new one. None if neither pad has CUDA memory. Throws kfft::error if the output needs one and none can be had.
    [[nodiscard]] static cuda_place for_caps(GstBaseTransform* element, const GstCaps* input, const GstCaps* output);
    /// None unless the buffer is one piece of CUDA memory.
    [[nodiscard]] static cuda_place of(GstBuffer* buffer);

    explicit operator bool() const { return context_ != nullptr; }
    friend bool operator==(const cuda_place&, const cuda_place&) = default;

    [[nodiscard]] cuda_context for_engine(bool takes_results) const;
    [[nodiscard]] object_ptr<GstBufferPool> make_pool() const;

    /// Whether the buffer lies in this context. Needs no allocation.
    [[nodiscard]] bool holds(GstBuffer* buffer) const;
    /// Waits for whoever last used such a buffer, and gives the flags that map it as a device pointer.
    [[nodiscard]] static GstMapFlags device_access(GstBuffer* buffer, GstMapFlags access);

private:
    [[nodiscard]] static cuda_place sharing(GstObject* context);

    std::shared_ptr<GstObject> context_;
};

}  // namespace kfft::gst
