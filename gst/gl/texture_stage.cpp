#include "gst/gl/texture_stage.hpp"

#include "common/smoother.hpp"
#include "gst/common/luma_layout.hpp"
#include "gst/common/video_format.hpp"
#include "gst/gl/mapped_texture.hpp"
#include "options/facade.hpp"
#include "render/chart/allocation.hpp"

#include <algorithm>

namespace kfft::gl {
namespace {

gst::caps_ptr texture_caps(const std::string& formats) {
    const std::string text = "video/x-raw(" GST_CAPS_FEATURE_MEMORY_GL_MEMORY "), format=(string)" + formats +
                             ", width=" GST_VIDEO_SIZE_RANGE ", height=" GST_VIDEO_SIZE_RANGE
                             ", framerate=" GST_VIDEO_FPS_RANGE ", texture-target=(string)2D";
    return gst::caps_ptr(gst_caps_from_string(text.c_str()));
}

extent size_of(const GstVideoInfo& info) {
    return {info.width, info.height};
}

/// A texture's channels are the plane's bytes, its 16-bit words or its 10-bit fields, in the order of memory.
luma_layout luma_layout_of(const GstVideoInfo& info, GstGLFormat stored) {
    const video_format format = gst::format_of(info);
    const gst::luma_layout words = gst::luma_layout_of(info.finfo).value();
    const bool holds_words = stored == GST_GL_R16 || stored == GST_GL_RG16 || stored == GST_GL_RGBA16;
    luma_layout layout{stored == GST_GL_RGB10_A2 ? 1023.0F : holds_words ? 65535.0F : 255.0F, {}, format.black};
    for (unsigned i = 0; i < format.component_count; ++i) {
        const float weight = format.components[i].weight / static_cast<float>(1U << format.components[i].shift);
        const unsigned offset = words.components[i].offset;
        if (stored == GST_GL_RGB10_A2)
            layout.weights.at(format.components[i].shift / 10) = format.components[i].weight;
        else if (holds_words)
            layout.weights.at(offset / 2) = weight;
        else
            for (unsigned byte = 0; byte < format.word_bytes; ++byte)
                layout.weights.at(offset + (format.big_endian ? format.word_bytes - 1 - byte : byte)) =
                    weight * static_cast<float>(1U << 8 * byte);
    }
    return layout;
}

bool has_luma_in_first_plane(GstVideoFormat format) {
    const std::optional<gst::luma_layout> layout = gst::luma_layout_of(gst_video_format_get_info(format));
    return layout && std::ranges::all_of(layout->components, [](const auto& part) { return part.plane == 0; });
}

}  // namespace

gst::caps_ptr readable_texture_caps() {
    // A source that can give anything takes the first format that is offered, so this order is part of the interface.
    std::string formats = "RGBA, BGRA, ARGB, ABGR, RGBx, BGRx, xRGB, xBGR, RGB, BGR, I420, YV12, NV12, NV21, NV16, "
                          "NV61, Y42B, Y444, Y41B, A420, AV12, YUY2, UYVY, AYUV, VUYA, GRAY8, GRAY16_LE, P010_10LE, "
                          "P012_LE, P016_LE";
    // glupload does not convert, so a decoder's own formats must be here.
    const gst::caps_ptr uploadable(gst_gl_upload_get_input_template_caps());
    for (const GstVideoFormat format : gst::readable_video_formats()) {
        const std::string name = gst_video_format_to_string(format);
        const gst::caps_ptr one = texture_caps(name);
        if (gst_caps_can_intersect(one.get(), uploadable.get()) &&
            !gst_caps_can_intersect(one.get(), texture_caps("{" + formats + "}").get()) &&
            has_luma_in_first_plane(format))
            formats += ", " + name;
    }
    return texture_caps("{" + formats + "}");
}

gst::caps_ptr picture_texture_caps() {
    return texture_caps("RGBA");
}

texture_stage::~texture_stage() {
    gpu_.release([this] {
        painter_.reset();
        spectrum_.reset();
    });
}

void texture_stage::configure(const option_set& settings, const GstVideoInfo& input, const GstVideoInfo& output) {
    const video_format format = gst::format_of(input);
    analysis_settings analysis = detail::facade_of(settings);
    if (analysis.detrend == detrend::automatic)
        analysis.detrend = detrend::mean;
    const render::picture_format shown{std::size_t(output.width), std::size_t(output.height),
                                       render::pixel_order::rgba};
    const render::colour_scale colours = render::video_colours(
        detail::video::settings::of(settings), render::picture_settings::of(settings), format, shown.order);
    const extent frame = size_of(input);
    const extent picture = size_of(output);
    gpu_.require_fit(frame, "frame size");
    gpu_.require_fit(picture, "picture size");
    detail::require_memory(frame_spectrum::memory(analysis, frame) + spectrum_painter::memory(frame, picture) +
                               render::picture_memory(shown, render::picture_settings::of(settings).view),
                           render::size_text(shown) + " with " +
                               detail::size_text("frame", format.width, format.height));

    gpu_.run([&] {
        painter_.reset();
        if (!spectrum_ || analysis != analysis_ || frame != size_of(input_)) {
            forget_frames();
            spectrum_.emplace(gpu_, analysis, frame);
        }
        analysis_ = analysis;
        input_ = input;
        picture_ = picture;
        painter_.emplace(gpu_, analysis, colours, frame, picture);
    });
}

void texture_stage::transform(GstBuffer* input, GstBuffer* output) {
    const double elapsed = timer_.advance(GST_BUFFER_PTS(input), input_);
    const double keep = has_earlier_ ? detail::decay(elapsed, analysis_.smoothing) : 0;
    gpu_.run([&] {
        const mapped_texture frame(gpu_, input, size_of(input_), GST_MAP_READ);
        const mapped_texture picture(gpu_, output, picture_, GST_MAP_WRITE);
        spectrum_->load(frame.id(), luma_layout_of(input_, frame.format()), static_cast<float>(keep));
        painter_->paint(*spectrum_, picture.id());
    });
    has_earlier_ = true;
}

void texture_stage::forget_frames() {
    has_earlier_ = false;
    timer_.reset();
}

}  // namespace kfft::gl
