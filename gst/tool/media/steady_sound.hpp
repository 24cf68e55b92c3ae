#pragma once

#include "gst/common/handles.hpp"

#include <kfft/media.hpp>

#include <gst/audio/audio.h>

#include <functional>
#include <vector>

namespace kfft::tool {

/// Takes interleaved samples.
using sound_taker = std::function<void(const audio_block&)>;

/// Throws file_error if there are so many channels that GStreamer's converter would crash.
void require_convertible(const GstAudioInfo& info);

/// Converts a stretch of audio in one format to interleaved samples in another, with no delay and no lost end.
class steady_sound {
public:
    /// Throws file_error if GStreamer cannot convert between the two.
    steady_sound(const GstAudioInfo& from, const GstAudioInfo& to, const sound_taker& take);

    void push(audio_block block);
    /// Hands on what the resampler still holds.
    void finish();

private:
    void convert(const audio_block& block, std::uint64_t most);

    GstAudioInfo from_;
    GstAudioInfo to_;
    const sound_taker& take_;
    /// Null if the formats are the same.
    std::unique_ptr<GstAudioConverter, gst::released_by<gst_audio_converter_free>> converter_;
    std::vector<std::uint8_t> silence_;
    std::vector<std::uint8_t> converted_;
    std::uint64_t taken_ = 0;
    std::uint64_t given_ = 0;
};

}  // namespace kfft::tool
