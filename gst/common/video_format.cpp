#include "gst/common/video_format.hpp"

#include "gst/common/luma_layout.hpp"

#include <kfft/error.hpp>
#include <kfft/limits.hpp>

#include <algorithm>
#include <array>
#include <span>
#include <sstream>

namespace kfft::gst {
namespace {

/// A source that can give anything takes the first format that is offered, so this order is part of the interface.
constexpr const char* preferred_formats =
    "I420 YV12 NV12 NV21 NV16 NV61 NV24 Y42B Y444 Y41B YUV9 YVU9 A420 AV12 YUY2 UYVY YVYU VYUY AYUV VUYA v308 IYU2 "
    "GRAY8 GRAY16_LE GRAY16_BE BGRx RGBx xRGB xBGR BGRA RGBA ARGB ABGR RGB BGR GBR GBRA RGBP BGRP P010_10LE "
    "P010_10BE P012_LE P012_BE P016_LE P016_BE I420_10LE I420_10BE I420_12LE I420_12BE I422_10LE I422_10BE "
    "I422_12LE I422_12BE Y444_10LE Y444_10BE Y444_12LE Y444_12BE Y444_16LE Y444_16BE A420_10LE A420_10BE A422_10LE "
    "A422_10BE A444_10LE A444_10BE Y210 Y212_LE Y212_BE Y410 Y412_LE Y412_BE v216 AYUV64 GBR_10LE GBR_10BE GBR_12LE "
    "GBR_12BE GBRA_10LE GBRA_10BE GBRA_12LE GBRA_12BE RGB10A2_LE BGR10A2_LE r210 ARGB64 ARGB64_LE ARGB64_BE "
    "RGBA64_LE RGBA64_BE BGRA64_LE BGRA64_BE ABGR64_LE ABGR64_BE";

bool can_be_unpacked(const GstVideoFormatInfo* stored) {
    const GstVideoFormat unpacked = stored->unpack_format;
    return stored->unpack_func != nullptr && stored->pack_lines == 1 &&
           (unpacked == GST_VIDEO_FORMAT_AYUV || unpacked == GST_VIDEO_FORMAT_ARGB ||
            unpacked == GST_VIDEO_FORMAT_AYUV64 || unpacked == GST_VIDEO_FORMAT_ARGB64);
}

/// The format whose depths count. Palettes and very shallow components are taken as the unpacker widens them.
const GstVideoFormatInfo* depths_of(const GstVideoFormatInfo* stored) {
    const bool widened = GST_VIDEO_FORMAT_INFO_HAS_PALETTE(stored) || stored->depth[0] < 8 || stored->depth[0] > 16;
    return widened ? gst_video_format_get_info(stored->unpack_format) : stored;
}

/// What unpack_luma() makes: a plane of 16-bit words for each component.
luma_layout unpacked_layout(const GstVideoFormatInfo* stored) {
    luma_layout layout{2, G_BYTE_ORDER == G_BIG_ENDIAN};
    for (unsigned i = 0; i < luma_components(stored); ++i)
        layout.components[i] = {.plane = i, .step = 2};
    return layout;
}

std::vector<guint16> unpack_luma(const GstVideoFrame& frame) {
    const std::size_t width = frame.info.width;
    const std::size_t height = frame.info.height;
    const unsigned components = luma_components(frame.info.finfo);
    std::vector<guint16> planes(components * height * width);
    const unsigned spare_bits = row_unpacker::bits(frame.info.finfo) - depths_of(frame.info.finfo)->depth[0];
    row_unpacker rows(frame);
    for (std::size_t y = 0; y < height; ++y) {
        rows.unpack(int(y));
        for (unsigned i = 0; i < components; ++i)
            for (std::size_t x = 0; x < width; ++x)
                planes[(i * height + y) * width + x] = guint16(rows.value(int(x), i) >> spare_bits);
    }
    return planes;
}

std::vector<GstVideoFormat> list_formats() {
    std::vector<GstVideoFormat> formats;
    std::istringstream preferred(preferred_formats);
    for (std::string name; preferred >> name;)
        formats.push_back(gst_video_format_from_string(name.c_str()));
    guint count = 0;
    const GstVideoFormat* table = gst_video_formats_raw(&count);
    for (const GstVideoFormat format : std::span(table, count))
        if (can_be_unpacked(gst_video_format_get_info(format)) &&
            std::find(formats.begin(), formats.end(), format) == formats.end())
            formats.push_back(format);
    return formats;
}

}  // namespace

std::vector<GstVideoFormat> readable_video_formats() {
    // Every query of caps needs them. Never destroyed, since a host's threads may still ask at exit.
    static const auto* const formats = new std::vector(list_formats());
    return *formats;
}

caps_ptr readable_video_caps() {
    const std::vector<GstVideoFormat> formats = readable_video_formats();
    return caps_ptr(gst_video_make_raw_caps(formats.data(), guint(formats.size())));
}

GstVideoInfo video_info_of(const GstCaps* caps) {
    int width = 1;
    int height = 1;
    gst_structure_get(gst_caps_get_structure(caps, 0), "width", G_TYPE_INT, &width, "height", G_TYPE_INT, &height,
                      nullptr);
    require_size(width, height, "frame");
    if (g_strcmp0(gst_structure_get_string(gst_caps_get_structure(caps, 0), "interlace-mode"), "alternate") == 0)
        throw data_error("interlace-mode=alternate carries single fields, not frames; put deinterlace in front");
    GstVideoInfo info;
    if (!gst_video_info_from_caps(&info, caps))
        throw data_error(std::string("these video caps are incomplete: ") + text_ptr(gst_caps_to_string(caps)).get());
    // GStreamer takes a colorimetry that has no matrix for wrong, and replaces its range too.
    const char* stated = gst_structure_get_string(gst_caps_get_structure(caps, 0), "colorimetry");
    if (GstVideoColorimetry own{}; stated != nullptr && gst_video_colorimetry_from_string(&own, stated) &&
                                   own.range != GST_VIDEO_COLOR_RANGE_UNKNOWN)
        info.colorimetry.range = own.range;
    return info;
}

video_format format_of(const GstVideoInfo& info) {
    constexpr std::array<double, 3> bt709{0.2126, 0.7152, 0.0722};
    const GstVideoFormatInfo* stored = info.finfo;
    const GstVideoFormatInfo* depths = depths_of(stored);
    const luma_layout layout = luma_layout_of(stored).value_or(unpacked_layout(stored));
    std::array<int, GST_VIDEO_MAX_COMPONENTS> black{};
    std::array<int, GST_VIDEO_MAX_COMPONENTS> range{};
    gst_video_color_range_offsets(info.colorimetry.range, depths, black.data(), range.data());

    video_format format{std::size_t(info.width), std::size_t(info.height), layout.word_bytes, layout.big_endian,
                        luma_components(stored)};
    for (unsigned i = 0; i < format.component_count; ++i)
        format.components[i] = {layout.components[i].step, layout.components[i].shift, (1U << depths->depth[i]) - 1,
                                float((format.component_count == 1 ? 1 : bt709[i]) / range[i])};
    // The same product as a black pixel's share, so that black is exactly 0.
    format.black = float(black[0]) * float(1.0 / range[0]);
    // A stream of varying rate has its max-framerate here.
    format.is_still = info.fps_n == 0;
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
    require_size(width, height, "picture");
    return caps_ptr(gst_caps_fixate(offer.release()));
}

caps_ptr nearest_picture(caps_ptr offer, const GstVideoInfo& frame) {
    const GstStructure* picture = gst_caps_get_structure(offer.get(), 0);
    const auto in_proportion = [](int side, int to, int from) {
        return int(std::clamp<guint64>(gst_util_uint64_scale_int_round(side, to, from), 1, limits::side));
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
        throw data_error("a video buffer of " + std::to_string(gst_buffer_get_size(buffer)) +
                         " bytes cannot be mapped as the frame that its caps describe");
    // The map takes its size from the meta, which may be the larger.
    frame_.info.width = info.width;
    frame_.info.height = info.height;
}

video_frame mapped_frame::luma() const {
    const GstVideoInfo& info = frame_.info;
    const std::optional<luma_layout> layout = luma_layout_of(info.finfo);
    if (!layout && unpacked_.empty())
        unpacked_ = unpack_luma(frame_);
    video_frame result;
    for (unsigned i = 0; i < luma_components(info.finfo); ++i) {
        if (layout) {
            const luma_layout::component& part = layout->components[i];
            result.components[i] = {static_cast<const guint8*>(frame_.data[part.plane]) + part.offset,
                                    info.stride[part.plane]};
        } else {
            result.components[i] = {&unpacked_[std::size_t{i} * info.width * info.height],
                                    sizeof(guint16) * info.width};
        }
    }
    return result;
}

}  // namespace kfft::gst
