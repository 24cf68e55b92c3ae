#pragma once

#include "gst/tool/files/output_file.hpp"
#include "gst/tool/media/input.hpp"

#include <exception>

namespace kfft::tool {

/// Writes the job's output as WAV or FLAC, with the rate, the channels, the depth and the tags of its source. Every
/// call throws file_error with a plain cause.
class sound_writer {
public:
    /// Make it before the source's frames are read.
    sound_writer(const job& work, const input& source);

    /// Takes interleaved samples.
    void write(std::span<const float> samples);
    /// If an integer would have clipped, it names the gain that fits instead.
    void commit();

private:
    void open_container();
    void open_encoder(const input& source);
    void start_file(const input& source);
    /// Comes right after the header.
    void write_mark();
    /// Returns false if they do not fit.
    [[nodiscard]] bool store(std::span<const float> samples);
    /// Null ends the stream.
    void encode(const AVFrame* frame);
    void check(int status);
    /// For a callback of FFmpeg's, which no exception may leave.
    template <class Work>
    [[nodiscard]] int guarded(Work work);

    struct container_release {
        void operator()(AVFormatContext* context) const { avformat_free_context(context); }
    };

    const job& work_;
    output_file file_;
    bool is_flac_;
    io_ptr io_;
    std::unique_ptr<AVFormatContext, container_release> container_;
    av_ptr<AVCodecContext, avcodec_free_context> encoder_;
    frame_ptr frame_;
    av_ptr<AVPacket, av_packet_free> packet_;
    std::exception_ptr failure_;
    /// The bits of an integer.
    unsigned depth_ = 0;
    /// The values in the frame so far.
    std::size_t filled_ = 0;
    /// 0 until a sample does not fit. After that, nothing is written.
    float peak_ = 0;
};

}  // namespace kfft::tool
