#include "gst/gl/texture_stage.hpp"

#include "gst/common/luma_layout.hpp"
#include "gst/common/video_format.hpp"
#include "gst/gl/frame_spectrum.hpp"
#include "gst/gl/mapped_texture.hpp"
#include "gst/gl/shader_backend.hpp"
#include "render/chart/allocation.hpp"
#include "render/video/video_mapping.hpp"

namespace kfft::gl {
namespace {

namespace video = detail::video;

gst::caps_ptr texture_caps(const std::string& formats) {
    const std::string text = "video/x-raw(" GST_CAPS_FEATURE_MEMORY_GL_MEMORY "), format=(string)" + formats +
                             ", width=" GST_VIDEO_SIZE_RANGE ", height=" GST_VIDEO_SIZE_RANGE
                             ", framerate=" GST_VIDEO_FPS_RANGE ", texture-target=(string)2D";
    return gst::caps_ptr(gst_caps_from_string(text.c_str()));
}

extent size_of(const GstVideoInfo& info) {
    return {info.width, info.height};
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
            gst::luma_layout_of(gst_video_format_get_info(format)))
            formats += ", " + name;
    }
    return texture_caps("{" + formats + "}");
}

gst::caps_ptr picture_texture_caps() {
    return texture_caps("RGBA");
}

bool holds_textures(const GstCaps* caps) {
    return gst_caps_features_contains(gst_caps_get_features(caps, 0), GST_CAPS_FEATURE_MEMORY_GL_MEMORY);
}

texture_stage::texture_stage(GstGLContext* context)
    : gpu_(std::make_shared<device>(context)), backend_(make_shader_backend(gpu_)) {}

void texture_stage::require_room(const option_set& options, const GstVideoInfo& input,
                                 const GstVideoInfo& output) const {
    const extent frame = size_of(input);
    const extent picture = size_of(output);
    const render::picture_format shown{std::size_t(output.width), std::size_t(output.height)};
    gpu_->require_fit(frame, "frame size");
    gpu_->require_fit(picture, "picture size");
    detail::require_memory(frame_spectrum::memory(*gpu_, frame, video::settings::of(options).smoothing > 0) +
                               spectrum_painter::memory(frame, picture) +
                               render::picture_memory(shown, options[opt::view]),
                           render::size_text(shown) + " with " + detail::size_text("frame", input.width, input.height));
}

void texture_stage::configure(const option_set& options, const GstVideoInfo& input, bool input_is_textures,
                              const GstVideoInfo& output) {
    require_room(options, input, output);
    const video::stream_setup wanted{.settings = video::settings::of(options),
                                     .format = gst::format_of(input),
                                     .given_backend = backend_,
                                     .may_fall_back = false};
    const render::colour_scale colours =
        render::video_colours(wanted.settings, options, wanted.format, {.order = pixel_order::rgba});
    auto readout = render::plane_readout(colours, wanted.format, output.width, output.height);
    if (stream_)
        stream_->configure(wanted, std::move(readout));
    else
        stream_.emplace(wanted, std::move(readout));
    input_ = input;
    input_is_textures_ = input_is_textures;
    picture_ = size_of(output);
}

void texture_stage::transform(GstBuffer* input, GstBuffer* output) {
    const double elapsed = timer_.advance(GST_BUFFER_PTS(input), input_);
    const unsigned components = gst::luma_components(input_.finfo);
    video::source_frame frame{};
    if (!input_is_textures_) {
        const gst::mapped_frame pixels(input, input_, GST_MAP_READ);
        const video_frame luma = pixels.luma();
        for (unsigned i = 0; i < components; ++i)
            frame[i] = video::rows::on_host(luma.components[i].first, luma.components[i].stride);
        return gpu_->run([&] { draw(frame, output, elapsed); });
    }
    const gst::luma_layout layout = gst::luma_layout_of(input_.finfo).value();
    gpu_->run([&] {
        std::array<std::optional<mapped_texture>, GST_VIDEO_MAX_PLANES> planes;
        for (unsigned i = 0; i < components; ++i) {
            const gst::luma_layout::component& part = layout.components[i];
            std::optional<mapped_texture>& plane = planes[part.plane];
            if (!plane)
                plane.emplace(*gpu_, input, size_of(input_), GST_MAP_READ, part.plane);
            frame[i] = texture_rows(plane->id(), part.offset, plane->channel_bits());
        }
        draw(frame, output, elapsed);
    });
}

void texture_stage::draw(const video::source_frame& frame, GstBuffer* output, double elapsed) {
    const mapped_texture picture(*gpu_, output, picture_, GST_MAP_WRITE);
    stream_->send_rows(frame, texture_rows(picture.id()), elapsed);
    stream_->receive();
}

void texture_stage::forget_frames() {
    if (stream_)
        stream_->reset();
    timer_.reset();
}

}  // namespace kfft::gl
