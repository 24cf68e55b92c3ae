#pragma once

#include "gst/tool/media/demuxer.hpp"

namespace kfft::tool {

/// Some samples or one picture, with what was learnt on the way to it.
struct decoded_frame {
    /// Null at the end of the stream.
    frame_ptr frame{};
    /// In seconds. The time is nothing if the container gives none.
    std::optional<double> time{};
    double duration = 0;
    /// Whether a packet since the frame before could not be decoded.
    bool follows_failure = false;
    /// How long those packets last, as far as the container tells.
    double lost = 0;
    /// The bytes of the packets since the frame before.
    std::size_t coded_bytes = 0;
};

/// A picture is over the limit of size, which says nothing about the rest of its file.
struct picture_too_large : file_error {
    using file_error::file_error;
};

/// libavcodec on one stream of a demuxer, in a plain loop. Times are those of the container's clock. One thread at a
/// time.
class stream_decoder {
public:
    /// Throws file_error.
    stream_decoder(demuxer& source, const AVStream& stream, unsigned threads);

    /// Passes over what cannot be decoded. Throws file_error if the file cannot be read, or a picture is too large.
    [[nodiscard]] decoded_frame next();
    /// Goes to a frame at or before this time, from which decoding can start. Gives false if it cannot.
    [[nodiscard]] bool seek(double seconds);

    [[nodiscard]] const AVStream& stream() const { return stream_; }
    [[nodiscard]] const AVCodecContext& codec() const { return *codec_; }
    /// What FFmpeg said of the first packet that it could not decode, or nothing.
    [[nodiscard]] const std::string& complaint() const { return complaint_; }

private:
    [[nodiscard]] decoded_frame decode();
    void feed(decoded_frame& result);
    void note_failure(int status, decoded_frame& result);
    void trim_padding(decoded_frame& result);

    demuxer& source_;
    const AVStream& stream_;
    av_ptr<AVCodecContext, avcodec_free_context> codec_;
    av_ptr<AVPacket, av_packet_free> packet_;
    /// The frame after one that might have been the last.
    std::optional<decoded_frame> following_;
    std::string complaint_;
    /// The seconds of the latest packet, until it has given a frame or failed.
    double at_stake_ = 0;
    /// Where MP4 says that its sound ends.
    std::optional<double> stated_end_;
};

}  // namespace kfft::tool
