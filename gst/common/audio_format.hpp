// From GStreamer's audio caps and buffers to the engine's formats and blocks.
#pragma once

#include "gst/common/handles.hpp"

#include <kfft/media.hpp>

#include <gst/audio/audio.h>

#include <string>
#include <vector>

namespace kfft::gst {

/// All audio that can be read. The limit on channels is left to negotiation, which can name the cause.
[[nodiscard]] caps_ptr readable_audio_caps();

/// Throws kfft::error for caps that are incomplete.
[[nodiscard]] GstAudioInfo audio_info_of(const GstCaps* caps);
[[nodiscard]] audio_format format_of(const GstAudioInfo& info);
/// Short names such as "L" and "LFE"; empty if the channels have no positions.
[[nodiscard]] std::vector<std::string> channel_names_of(std::span<const GstAudioChannelPosition> positions);
/// A bit for each position that the GStreamer in use knows.
[[nodiscard]] guint64 known_channel_mask();

/// A buffer's samples, for as long as this lives. A GAP buffer is silence.
class mapped_audio {
public:
    /// Throws kfft::error if the buffer does not fit the format.
    mapped_audio(GstBuffer* buffer, const GstAudioInfo& info);
    ~mapped_audio();
    mapped_audio(const mapped_audio&) = delete;
    mapped_audio& operator=(const mapped_audio&) = delete;

    [[nodiscard]] audio_block block() const { return block_; }

private:
    buffer_ptr described_;
    GstAudioBuffer mapping_;
    audio_block block_;
};

/// Keeps the bytes of a sample that a buffer cuts in two, as a plain file source does.
class sample_joiner {
public:
    /// The buffer with those bytes in front, or null if it can be read as it is.
    [[nodiscard]] buffer_ptr join(GstBuffer* buffer, const GstAudioInfo& info);
    void reset() { split_sample_.reset(); }

private:
    buffer_ptr split_sample_;
};

}  // namespace kfft::gst
