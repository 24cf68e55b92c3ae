#include "gst/spectrum/picture_writer.hpp"

#include "gst/common/cuda_memory.hpp"

#include <kfft/error.hpp>

namespace kfft::gst {
namespace {

bool is_rgba(GstVideoFormat format) {
    return format == GST_VIDEO_FORMAT_RGBx || format == GST_VIDEO_FORMAT_RGBA;
}

bool is_bgra(GstVideoFormat format) {
    return format == GST_VIDEO_FORMAT_BGRx || format == GST_VIDEO_FORMAT_BGRA;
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

picture_writer::picture_writer(const GstCaps* caps)
    : info_(video_info_of(caps)), format_{std::size_t(info_.width), std::size_t(info_.height),
                                          is_rgba(GST_VIDEO_INFO_FORMAT(&info_)) ? render::pixel_order::rgba
                                                                                 : render::pixel_order::bgra,
                                          !is_rgba(GST_VIDEO_INFO_FORMAT(&info_)) &&
                                              !is_bgra(GST_VIDEO_INFO_FORMAT(&info_)),
                                          !GST_VIDEO_INFO_HAS_ALPHA(&info_)} {}

render::canvas picture_writer::canvas_in(const GstVideoFrame& frame) const {
    const int stride = frame.info.stride[0];
    const bool aligned = stride > 0 && stride % 4 == 0 && reinterpret_cast<std::uintptr_t>(frame.data[0]) % 4 == 0;
    if (!aligned || format_.is_converted)
        return {};
    return {static_cast<std::uint32_t*>(frame.data[0]), std::size_t(stride / 4)};
}

stripe_taker picture_writer::converter_to(const GstVideoFrame& frame) const {
    if (!subsampler_)
        return {};
    return [this, &frame](const void* pixels, std::size_t stride, std::size_t first_row, std::size_t row_count) {
        subsampler_->convert(static_cast<const std::uint32_t*>(pixels), stride / sizeof(std::uint32_t), int(first_row),
                             int(row_count), frame);
    };
}

void picture_writer::convert(std::uint32_t* pixels, GstVideoFrame& frame) {
    if (subsampler_)
        return subsampler_->convert(pixels, format_.width, 0, info_.height, frame);
    GstVideoFrame painted{};
    gst_video_info_set_format(
        &painted.info, format_.order == render::pixel_order::rgba ? GST_VIDEO_FORMAT_RGBA : GST_VIDEO_FORMAT_BGRA,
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
