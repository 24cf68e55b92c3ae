// FFmpeg's libraries, which only this folder uses: their headers, owning pointers and messages.
#pragma once

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/avstring.h>
#include <libavutil/opt.h>
#include <libavutil/parseutils.h>
#include <libavutil/pixdesc.h>
#include <libswresample/swresample.h>
#include <libswscale/swscale.h>
}

#include <memory>
#include <new>
#include <string>

namespace kfft::tool {

template <class Type, auto Free>
struct freed_by {
    void operator()(Type* object) const { Free(&object); }
};
template <class Type, auto Free>
using av_ptr = std::unique_ptr<Type, freed_by<Type, Free>>;

using frame_ptr = av_ptr<AVFrame, av_frame_free>;

struct io_release {
    void operator()(AVIOContext* io) const {
        av_free(io->buffer);
        avio_context_free(&io);
    }
};
using io_ptr = std::unique_ptr<AVIOContext, io_release>;

template <class Type>
[[nodiscard]] Type* allocated(Type* object) {
    if (object == nullptr)
        throw std::bad_alloc();
    return object;
}

/// Keeps FFmpeg's log off the terminal, and forgets this thread's errors.
void listen_to_ffmpeg();
/// The first error that FFmpeg has logged on this thread since then, which names the cause best, or else what the
/// status means. Throws std::bad_alloc if it means that.
[[nodiscard]] std::string ffmpeg_complaint(int status);

}  // namespace kfft::tool
