#include "gst/tool/verbs/raw_media.hpp"

#include "gst/tool/call/request.hpp"

#include <kfft/pixels.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace kfft::tool {

std::vector<GstAudioChannelPosition> positions_of(const audio_format& format) {
    // GStreamer's numbers for the bits of a WAV file's mask.
    constexpr std::array by_bit{0, 1, 2, 3, 4, 5, 6, 7, 8, 10, 11, 15, 12, 14, 13, 16, 20, 17};
    std::uint32_t mask = format.channel_mask == 0 && format.channels == 2 ? 3 : format.channel_mask;
    std::vector<GstAudioChannelPosition> positions;
    for (; mask != 0; mask &= mask - 1)
        positions.push_back(GstAudioChannelPosition(by_bit.at(std::countr_zero(mask))));
    if (format.channels == 1 || positions.size() != format.channels)
        positions.clear();
    return positions;
}

GstAudioInfo audio_info_of(const audio_format& format, bool is_planar) {
    const sample_format& sample = format.sample;
    if (format.rate < 1 || format.rate > G_MAXINT)
        throw file_error("GStreamer cannot play its rate; use kfft draw");
    const GstAudioFormat floats = sample.big_endian
                                      ? (sample.bytes == 4 ? GST_AUDIO_FORMAT_F32BE : GST_AUDIO_FORMAT_F64BE)
                                      : (sample.bytes == 4 ? GST_AUDIO_FORMAT_F32LE : GST_AUDIO_FORMAT_F64LE);
    const GstAudioFormat stored =
        sample.encoding == sample_encoding::floating_point
            ? floats
            : gst_audio_format_build_integer(sample.encoding == sample_encoding::signed_integer,
                                             sample.big_endian ? G_BIG_ENDIAN : G_LITTLE_ENDIAN, int(sample.depth),
                                             int(sample.depth));
    // The orders differ only among the speakers overhead, which are mixed alike.
    std::vector<GstAudioChannelPosition> positions = positions_of(format);
    std::sort(positions.begin(), positions.end());
    GstAudioInfo info;
    gst_audio_info_set_format(&info, stored, int(std::lround(format.rate)), int(format.channels),
                              positions.empty() ? nullptr : positions.data());
    info.layout = is_planar ? GST_AUDIO_LAYOUT_NON_INTERLEAVED : GST_AUDIO_LAYOUT_INTERLEAVED;
    return info;
}

gst::buffer_ptr buffer_of(const audio_block& block, const GstAudioInfo& info) {
    const std::size_t size = block.length * info.bpf;
    gst::buffer_ptr buffer(gst_buffer_new_allocate(nullptr, size, nullptr));
    if (block.planes.empty())
        gst_buffer_memset(buffer.get(), 0, info.finfo->silence[0], size);
    for (std::size_t plane = 0; plane < block.planes.size(); ++plane)
        gst_buffer_fill(buffer.get(), plane * size / block.planes.size(), block.planes[plane],
                        size / block.planes.size());
    if (info.layout == GST_AUDIO_LAYOUT_NON_INTERLEAVED)
        gst_buffer_add_audio_meta(buffer.get(), &info, block.length, nullptr);
    return buffer;
}

GstVideoInfo luma_info_of(const video_format& format, const stream_facts& facts) {
    GstVideoInfo info;
    gst_video_info_set_format(&info,
                              G_BYTE_ORDER == G_BIG_ENDIAN ? GST_VIDEO_FORMAT_GRAY16_BE : GST_VIDEO_FORMAT_GRAY16_LE,
                              guint(format.width), guint(format.height));
    info.colorimetry.range = GST_VIDEO_COLOR_RANGE_16_235;
    info.fps_n = facts.frame_rate.frames;
    info.fps_d = facts.frame_rate.seconds;
    return info;
}

gst::buffer_ptr buffer_of(const video_frame& frame, const video_format& format, const GstVideoInfo& info) {
    auto* pixels = static_cast<guint16*>(g_malloc(info.size));
    gst::buffer_ptr buffer(gst_buffer_new_wrapped(pixels, info.size));
    write_luma(frame, format, pixels, info.stride[0]);
    return buffer;
}

}  // namespace kfft::tool
