#pragma once

#include <kfft/picture.hpp>
#include <kfft/video_stream.hpp>

namespace kfft {

/// Each video frame's spectrum as a picture, with every pixel painted. Part of libkfft-draw.
class KFFT_EXPORT video_painter : public video_stream {
public:
    video_painter(const option_set& options, const video_format& format, const picture_spec& picture,
                  const cuda_context& context = {});

    /// Takes other options or sizes while no frame is pending. The smoothing goes on unless the values that it averages
    /// change. If the options are refused, nothing has changed.
    void reconfigure(const option_set& options, const video_format& format, const picture_spec& picture,
                     const cuda_context& context = {});

    /// process() for a canvas.
    void paint(const video_frame& frame, canvas picture, double elapsed = 1.0 / 30) {
        process(frame, {picture.pixels, picture.stride * sizeof *picture.pixels}, elapsed);
    }
};

}  // namespace kfft
