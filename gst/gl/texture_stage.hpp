#pragma once

#include "gst/common/frame_timer.hpp"

#include "gst/gl/device.hpp"
#include "video/stream_setup.hpp"

namespace kfft::gl {

/// The textures whose luma can be read.
[[nodiscard]] gst::caps_ptr readable_texture_caps();
[[nodiscard]] gst::caps_ptr picture_texture_caps();
[[nodiscard]] bool holds_textures(const GstCaps*);

/// All that kfftglspectrum holds on one context. Used on the streaming thread.
class texture_stage {
public:
    explicit texture_stage(GstGLContext* context);

    /// Throws kfft::error for sizes that cannot work. Builds nothing.
    void require_room(const option_set&, const GstVideoInfo& input, const GstVideoInfo& output) const;
    /// Keeps the smoothing unless the values that it averages change. Throws kfft::error, and if that is for the
    /// settings, nothing has changed.
    void configure(const option_set&, const GstVideoInfo& input, bool input_is_textures, const GstVideoInfo& output);
    /// Returns once the GPU has read the input. The output's sync meta tells when it has been drawn.
    void transform(GstBuffer* input, GstBuffer* output);
    void forget_frames();

    [[nodiscard]] bool has_plan() const { return stream_.has_value(); }
    [[nodiscard]] GstGLContext* context() const { return gpu_->context(); }

private:
    void draw(const detail::video::source_frame&, GstBuffer* output, double elapsed);

    std::shared_ptr<device> gpu_;
    std::shared_ptr<const detail::video::backend> backend_;
    std::optional<detail::video::custom_stream> stream_;
    GstVideoInfo input_{};
    bool input_is_textures_ = true;
    extent picture_;
    gst::frame_timer timer_;
};

}  // namespace kfft::gl
