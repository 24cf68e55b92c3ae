#include "gst/spectrum/picture_writer.hpp"

#include "gst/common/cuda_memory.hpp"

#include <kfft/error.hpp>
#include <kfft/pixels.hpp>

namespace kfft::gst {
namespace {

bool is_rgba(const GstVideoInfo& info) {
    return info.finfo->format == GST_VIDEO_FORMAT_RGBx || info.finfo->format == GST_VIDEO_FORMAT_RGBA;
}

bool is_converted(const GstVideoInfo& info) {
    return !is_rgba(info) && info.finfo->format != GST_VIDEO_FORMAT_BGRx && info.finfo->format != GST_VIDEO_FORMAT_BGRA;
}

/// GStreamer's converter has no quick path to these formats, and takes twice as long as a frame's whole FFT.
std::optional<yuv420_image> as_yuv420(const GstVideoFrame& frame) {
    const GstVideoFormat format = GST_VIDEO_FRAME_FORMAT(&frame);
    yuv420_image image{.width = std::size_t(frame.info.width),
                       .is_full_range = frame.info.colorimetry.range != GST_VIDEO_COLOR_RANGE_16_235};
    if ((format != GST_VIDEO_FORMAT_I420 && format != GST_VIDEO_FORMAT_YV12 && format != GST_VIDEO_FORMAT_NV12) ||
        !gst_video_color_matrix_get_Kr_Kb(frame.info.colorimetry.matrix, &image.red, &image.blue))
        return std::nullopt;
    for (unsigned component = 0; component < GST_VIDEO_FRAME_N_PLANES(&frame); ++component) {
        image.planes.at(component) = GST_VIDEO_FRAME_COMP_DATA(&frame, component);
        image.strides.at(component) = GST_VIDEO_FRAME_COMP_STRIDE(&frame, component);
    }
    return image;
}

}  // namespace

caps_ptr picture_caps() {
    // RGB comes before RGBA for pngenc, which then has a quarter less to compress.
    return caps_ptr(gst_caps_from_string(GST_VIDEO_CAPS_MAKE(
        "{ BGRx, RGBx, BGRA, RGB, RGBA, I420, NV12, YV12, Y444, Y42B, YUY2, UYVY, AYUV, BGR, xRGB, xBGR, ARGB, ABGR, "
        "GRAY8 }") ", interlace-mode = (string) progressive"));
}

caps_ptr cuda_picture_caps() {
    const caps_ptr pictures(gst_caps_from_string(
        GST_VIDEO_CAPS_MAKE("{ BGRx, RGBx, BGRA, RGBA }") ", interlace-mode = (string) progressive"));
    return in_cuda_memory(pictures.get());
}

picture_writer::picture_writer(const GstCaps* caps) : info_(video_info_of(caps)) {}

picture_spec picture_writer::spec() const {
    return picture_spec(info_.width, info_.height, is_rgba(info_) ? pixel_order::rgba : pixel_order::bgra)
        .set_converted(is_converted(info_))
        .set_opaque(!GST_VIDEO_INFO_HAS_ALPHA(&info_));
}

canvas picture_writer::canvas_in(const GstVideoFrame& frame) const {
    const int stride = frame.info.stride[0];
    const bool aligned = stride > 0 && stride % 4 == 0 && reinterpret_cast<std::uintptr_t>(frame.data[0]) % 4 == 0;
    if (!aligned || is_converted(info_))
        return {};
    return {static_cast<std::uint32_t*>(frame.data[0]), std::size_t(stride / 4)};
}

stripe_taker picture_writer::converter_to(const GstVideoFrame& frame) {
    const std::optional<yuv420_image> image = as_yuv420(frame);
    if (!image)
        return {};
    return [to = *image](const void* rows, std::size_t stride, std::size_t first_row, std::size_t row_count) {
        write_yuv420(rows, stride, first_row, row_count, to);
    };
}

void picture_writer::convert(std::uint32_t* pixels, GstVideoFrame& frame) {
    if (const std::optional<yuv420_image> image = as_yuv420(frame))
        return write_yuv420(pixels, image->width * sizeof *pixels, 0, info_.height, *image);
    GstVideoFrame painted{};
    gst_video_info_set_format(&painted.info, is_rgba(info_) ? GST_VIDEO_FORMAT_RGBA : GST_VIDEO_FORMAT_BGRA,
                              info_.width, info_.height);
    painted.info.fps_n = info_.fps_n;
    painted.info.fps_d = info_.fps_d;
    painted.data[0] = pixels;
    if (!converter_)
        converter_.reset(
            gst_video_converter_new(&painted.info, &info_,
                                    gst_structure_new("options", GST_VIDEO_CONVERTER_OPT_DITHER_METHOD,
                                                      GST_TYPE_VIDEO_DITHER_METHOD, GST_VIDEO_DITHER_NONE, nullptr)));
    if (!converter_)
        throw settings_error(std::string("pictures cannot be converted to ") + GST_VIDEO_INFO_NAME(&info_));
    gst_video_converter_frame(converter_.get(), &painted, &frame);
}

}  // namespace kfft::gst
