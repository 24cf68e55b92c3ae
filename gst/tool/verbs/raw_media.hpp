// The reader's sound and frames as GStreamer's caps and buffers.
#pragma once

#include "gst/common/handles.hpp"
#include "gst/tool/media/stream_facts.hpp"

#include <kfft/media.hpp>

#include <gst/audio/audio.h>
#include <gst/video/video.h>

#include <vector>

namespace kfft::tool {

/// One for each channel, or none if some channel has no position. It does not need GStreamer to be started.
[[nodiscard]] std::vector<GstAudioChannelPosition> positions_of(const audio_format& format);

[[nodiscard]] GstAudioInfo audio_info_of(const audio_format& format, bool is_planar);
[[nodiscard]] gst::buffer_ptr buffer_of(const audio_block& block, const GstAudioInfo& info);

/// Frames go as 16 bits of luma in the limited range, which has room for what lies beyond black and white.
[[nodiscard]] GstVideoInfo luma_info_of(const video_format& format, const stream_facts& facts);
[[nodiscard]] gst::buffer_ptr buffer_of(const video_frame& frame, const video_format& format, const GstVideoInfo& info);

}  // namespace kfft::tool
