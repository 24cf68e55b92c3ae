#pragma once

#include "render/video/video_painter.hpp"
#include "video/frame_analyser.hpp"

namespace kfft::render {

/// One way to show a frame's spectrum. One thread at a time.
class video_view {
public:
    virtual ~video_view() = default;

    /// Paints the whole picture of the frame that the analyser has loaded.
    virtual void paint(detail::frame_analyser&, canvas) = 0;
};

/// Throws kfft::error for settings that have no meaning for video.
[[nodiscard]] std::unique_ptr<video_view> make_video_view(const video_painter::setup&);

}  // namespace kfft::render
