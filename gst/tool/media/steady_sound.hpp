#pragma once

#include "gst/tool/media/libav.hpp"
#include "gst/tool/media/sound_stream.hpp"

#include <vector>

namespace kfft::tool {

/// Gathers decoded sound into long blocks, which all have the format of the stream's first frame. Throws file_error.
class steady_sound {
public:
    /// FFmpeg makes signed bytes unsigned, which `widens_bytes` undoes.
    steady_sound(const AVFrame& first, bool widens_bytes);

    [[nodiscard]] const audio_format& format() const { return format_; }
    /// Whether a block has a plane for each channel.
    [[nodiscard]] bool is_planar() const { return planes_.size() > 1; }

    /// Takes some of a frame's samples.
    void add(const AVFrame& frame, std::size_t first, std::size_t count, const sound_taker& take);
    void add_silence(std::uint64_t count, int rate, const sound_taker& take);
    /// Hands on what has been gathered, without waiting for a whole block.
    void hand_on(const sound_taker& take);
    /// The same with all that a conversion still holds.
    void flush(const sound_taker& take);

private:
    struct stored_format {
        int samples = 0;
        int rate = 0;
        int channels = 0;
        std::uint64_t mask = 0;

        [[nodiscard]] static stored_format of(const AVFrame& frame);
        [[nodiscard]] AVChannelLayout layout() const;
        friend bool operator==(const stored_format&, const stored_format&) = default;
    };

    void start_converting(const stored_format& from);
    /// With no samples, it drains the converter.
    void convert(const std::uint8_t** samples, int count, const sound_taker& take);

    stored_format own_;
    audio_format format_;
    /// Of the latest frame. If that is not our own, there is a converter.
    stored_format incoming_;
    av_ptr<SwrContext, swr_free> converter_;
    /// The bytes of a sample in one plane, and the samples that a block has room for and has.
    std::size_t step_;
    std::size_t capacity_;
    std::size_t length_ = 0;
    std::vector<std::uint8_t> memory_;
    std::vector<const void*> planes_;
};

}  // namespace kfft::tool
