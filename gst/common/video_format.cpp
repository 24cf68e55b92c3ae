#include "gst/common/video_format.hpp"

#include "fft/errors.hpp"
#include "options/limits.hpp"
#include "options/resolve.hpp"

#include <algorithm>
#include <array>

namespace kfft::gst {
namespace {

/// A format for which GStreamer's own description leaves out the shifts or offsets.
struct packed_layout {
    GstVideoFormat format;
    unsigned word_bytes;
    bool big_endian;
    unsigned step;
    unsigned offset;
    std::array<unsigned, 3> shifts;
};

constexpr std::array<packed_layout, 8> packed_layouts{{
    {GST_VIDEO_FORMAT_RGB10A2_LE, 4, false, 4, 0, {0, 10, 20}},
    {GST_VIDEO_FORMAT_BGR10A2_LE, 4, false, 4, 0, {20, 10, 0}},
    {GST_VIDEO_FORMAT_r210, 4, true, 4, 0, {20, 10, 0}},
    {GST_VIDEO_FORMAT_Y410, 4, false, 4, 0, {10}},
    {GST_VIDEO_FORMAT_Y210, 2, false, 4, 0, {6}},
    {GST_VIDEO_FORMAT_v216, 2, false, 4, 2, {0}},
    {GST_VIDEO_FORMAT_Y412_LE, 2, false, 8, 2, {4}},
    {GST_VIDEO_FORMAT_Y412_BE, 2, true, 8, 2, {4}},
}};

const packed_layout* packed_layout_of(GstVideoFormat format) {
    const auto* found = std::find_if(packed_layouts.begin(), packed_layouts.end(),
                                     [format](const packed_layout& layout) { return layout.format == format; });
    return found != packed_layouts.end() ? found : nullptr;
}

unsigned luma_components(const GstVideoFormatInfo* stored) {
    return GST_VIDEO_FORMAT_INFO_IS_RGB(stored) ? 3 : 1;
}

}  // namespace

caps_ptr readable_video_caps() {
    // A list, not a rule over GStreamer's table, because each one here is tested against GStreamer's own unpacking.
    return caps_ptr(gst_caps_from_string(
        GST_VIDEO_CAPS_MAKE("{ I420, YV12, NV12, NV21, NV16, NV61, NV24, Y42B, Y444, Y41B, YUV9, YVU9, A420, AV12, "
                            "YUY2, UYVY, YVYU, VYUY, AYUV, VUYA, v308, IYU2, GRAY8, GRAY16_LE, GRAY16_BE, "
                            "BGRx, RGBx, xRGB, xBGR, BGRA, RGBA, ARGB, ABGR, RGB, BGR, GBR, GBRA, RGBP, BGRP, "
                            "P010_10LE, P010_10BE, P012_LE, P012_BE, P016_LE, P016_BE, "
                            "I420_10LE, I420_10BE, I420_12LE, I420_12BE, I422_10LE, I422_10BE, I422_12LE, I422_12BE, "
                            "Y444_10LE, Y444_10BE, Y444_12LE, Y444_12BE, Y444_16LE, Y444_16BE, "
                            "A420_10LE, A420_10BE, A422_10LE, A422_10BE, A444_10LE, A444_10BE, "
                            "Y210, Y212_LE, Y212_BE, Y410, Y412_LE, Y412_BE, v216, AYUV64, "
                            "GBR_10LE, GBR_10BE, GBR_12LE, GBR_12BE, GBRA_10LE, GBRA_10BE, GBRA_12LE, GBRA_12BE, "
                            "RGB10A2_LE, BGR10A2_LE, r210, ARGB64, ARGB64_LE, ARGB64_BE, RGBA64_LE, RGBA64_BE, "
                            "BGRA64_LE, BGRA64_BE, ABGR64_LE, ABGR64_BE }")));
}

GstVideoInfo video_info_of(const GstCaps* caps) {
    int width = 1;
    int height = 1;
    gst_structure_get(gst_caps_get_structure(caps, 0), "width", G_TYPE_INT, &width, "height", G_TYPE_INT, &height,
                      nullptr);
    detail::require_size(width, height, "frame");
    GstVideoInfo info;
    if (!gst_video_info_from_caps(&info, caps))
        throw detail::data_error(std::string("these video caps are incomplete: ") +
                                 text_ptr(gst_caps_to_string(caps)).get());
    if (info.interlace_mode == GST_VIDEO_INTERLACE_MODE_ALTERNATE)
        throw detail::data_error(
            "interlace-mode=alternate carries single fields, not frames; put deinterlace in front");
    return info;
}

video_format format_of(const GstVideoInfo& info) {
    constexpr std::array<double, 3> bt709{0.2126, 0.7152, 0.0722};
    const GstVideoFormatInfo* stored = info.finfo;
    const packed_layout* packed = packed_layout_of(stored->format);
    std::array<int, GST_VIDEO_MAX_COMPONENTS> black{};
    std::array<int, GST_VIDEO_MAX_COMPONENTS> range{};
    gst_video_color_range_offsets(info.colorimetry.range, stored, black.data(), range.data());

    video_format format{std::size_t(info.width), std::size_t(info.height)};
    format.word_bytes = packed ? packed->word_bytes : stored->depth[0] > 8 ? 2 : 1;
    format.big_endian = packed ? packed->big_endian : format.word_bytes > 1 && !GST_VIDEO_FORMAT_INFO_IS_LE(stored);
    format.component_count = luma_components(stored);
    for (unsigned i = 0; i < format.component_count; ++i)
        format.components[i] = {packed ? packed->step : unsigned(stored->pixel_stride[i]),
                                packed ? packed->shifts[i] : stored->shift[i], (1U << stored->depth[i]) - 1,
                                float((format.component_count == 1 ? 1 : bt709[i]) / range[i])};
    // The same product as a black pixel's share, so that black is exactly 0.
    format.black = float(black[0]) * float(1.0 / range[0]);
    return format;
}

caps_ptr nearest_picture(caps_ptr offer, int width, int height, int frames_per_second) {
    GstStructure* picture = gst_caps_get_structure(offer.get(), 0);
    gst_structure_fixate_field_nearest_int(picture, "width", width);
    gst_structure_fixate_field_nearest_int(picture, "height", height);
    gst_structure_fixate_field_nearest_fraction(picture, "framerate", frames_per_second, 1);
    if (gst_structure_has_field(picture, "pixel-aspect-ratio"))
        gst_structure_fixate_field_nearest_fraction(picture, "pixel-aspect-ratio", 1, 1);
    else
        gst_structure_set(picture, "pixel-aspect-ratio", GST_TYPE_FRACTION, 1, 1, nullptr);

    gst_structure_get(picture, "width", G_TYPE_INT, &width, "height", G_TYPE_INT, &height, nullptr);
    detail::require_size(width, height, "picture");
    return caps_ptr(gst_caps_fixate(offer.release()));
}

caps_ptr nearest_picture(caps_ptr offer, const GstVideoInfo& frame) {
    const GstStructure* picture = gst_caps_get_structure(offer.get(), 0);
    const auto in_proportion = [](int side, int to, int from) {
        return int(std::clamp<guint64>(gst_util_uint64_scale_int_round(side, to, from), 1, detail::limits::side));
    };
    int width = frame.width;
    int height = frame.height;
    if (gst_structure_get_int(picture, "width", &width))
        height = in_proportion(frame.height, width, frame.width);
    else if (gst_structure_get_int(picture, "height", &height))
        width = in_proportion(frame.width, height, frame.height);
    return nearest_picture(std::move(offer), width, height, 0);
}

mapped_frame::mapped_frame(GstBuffer* buffer, const GstVideoInfo& info, GstMapFlags access) {
    const GstVideoMeta* meta = gst_buffer_get_video_meta(buffer);
    const bool fits = meta == nullptr ? gst_buffer_get_size(buffer) >= info.size
                                      : meta->format == info.finfo->format && int(meta->width) >= info.width &&
                                            int(meta->height) >= info.height;
    if (!fits || !gst_video_frame_map(&frame_, &info, buffer, access))
        throw detail::data_error("a video buffer of " + std::to_string(gst_buffer_get_size(buffer)) +
                                 " bytes cannot be mapped as the frame that its caps describe");
}

video_frame mapped_frame::luma() const {
    const GstVideoFormatInfo* stored = frame_.info.finfo;
    const packed_layout* packed = packed_layout_of(stored->format);
    video_frame result;
    for (unsigned i = 0; i < luma_components(stored); ++i) {
        const unsigned plane = stored->plane[i];
        const unsigned offset = packed ? packed->offset : stored->poffset[i];
        result.components[i] = {static_cast<const guint8*>(frame_.data[plane]) + offset,
                                std::size_t(frame_.info.stride[plane])};
    }
    return result;
}

}  // namespace kfft::gst
