#pragma once

#include <optional>
#include <string>

struct AVCodecContext;
struct AVFrame;

namespace kfft::tool {

/// How a stream is stored.
struct stream_facts {
    /// A short name, such as "FLAC" or "H.264".
    std::string codec;
    /// Bits a second. Unless the file states it, it is known only once the stream has been read.
    std::optional<double> bit_rate{};
    /// Bits a sample. Lossy audio has none.
    std::optional<unsigned> depth{};
    /// Seconds, as the file states or suggests.
    std::optional<double> duration{};
    /// Frames in `seconds`, or 0.
    struct {
        int frames = 0;
        int seconds = 1;
    } frame_rate{};
    bool is_still = false;
    /// Whether it comes through a pipe, and so can be read only once.
    bool is_piped = false;
};

/// What a decoder knows once it has given its first frame: the codec and the depth.
[[nodiscard]] stream_facts facts_of(const AVCodecContext& codec, const AVFrame& first);
/// Takes an AVCodecID.
[[nodiscard]] std::string codec_name(int id);

}  // namespace kfft::tool
