#pragma once

#include <kfft/picture.hpp>
#include <kfft/video_stream.hpp>

namespace kfft {

namespace render {
class view_stack;
}

/// Each video frame's spectrum as a picture, with every pixel painted. Part of libkfft-draw.
class KFFT_EXPORT video_painter : public video_stream {
public:
    video_painter(const option_set& options, const video_format& format, const picture_spec& picture,
                  const cuda_context& context = {}) {
        reconfigure(options, format, picture, context);
    }

    /// Takes other options or sizes while no frame is pending. The smoothing goes on unless the values that it averages
    /// change. If the options are refused, nothing has changed.
    void reconfigure(const option_set& options, const video_format& format, const picture_spec& picture,
                     const cuda_context& context = {});

    /// process() for a canvas.
    void paint(const video_frame& frame, canvas picture, double elapsed = 1.0 / 30) {
        process(frame, {picture.pixels, picture.stride * sizeof *picture.pixels}, elapsed);
    }

    /// What the points of the picture that was last painted stand for.
    [[nodiscard]] picture_map map() const;

    /// Whether the view gathers the frames for one picture, as `overview` and `average` do. Frames then need no target,
    /// and `elapsed` places them in time. Such a view goes on gathering while another is on show.
    [[nodiscard]] bool shows_whole_stream() const;
    /// As flush(), and such a view forgets its frames. The next frame lies at this time on its axis.
    void restart(double seconds = 0);
    /// Receives what is pending, and paints such a view with all the frames so far. More may follow.
    picture_map paint_whole_stream(canvas picture);

private:
    [[nodiscard]] render::view_stack* views() const;
};

}  // namespace kfft
