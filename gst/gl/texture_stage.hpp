#pragma once

#include "gst/common/frame_timer.hpp"
#include "gst/common/properties.hpp"
#include "gst/gl/frame_spectrum.hpp"

namespace kfft::gl {

/// The textures whose luma can be read.
[[nodiscard]] gst::caps_ptr readable_texture_caps();
[[nodiscard]] gst::caps_ptr picture_texture_caps();

/// All that kfftglspectrum holds on one context. Used on the streaming thread.
class texture_stage {
public:
    explicit texture_stage(GstGLContext* context) : gpu_(context) {}
    ~texture_stage();

    /// Keeps the analysis, and its smoothing, if only the picture changes. Throws kfft::error.
    void configure(const option_set&, const GstVideoInfo& input, const GstVideoInfo& output);
    void transform(GstBuffer* input, GstBuffer* output);
    void forget_frames();

    [[nodiscard]] GstGLContext* context() const { return gpu_.context(); }

private:
    device gpu_;
    analysis_settings analysis_;
    GstVideoInfo input_{};
    extent picture_;
    std::optional<frame_spectrum> spectrum_;
    std::optional<spectrum_painter> painter_;
    gst::frame_timer timer_;
    bool has_earlier_ = false;
};

}  // namespace kfft::gl
