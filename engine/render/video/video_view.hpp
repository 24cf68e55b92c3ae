#pragma once

#include "render/chart/picture.hpp"
#include "video/readout.hpp"
#include "video/settings.hpp"

namespace kfft::render {

struct video_view_setup {
    detail::video::settings analysis{};
    picture_settings picture{};
    video_format input{};
    picture_format output{};
};

/// A readout that paints the whole picture of each frame. Throws kfft::error for settings that have no meaning for
/// video.
[[nodiscard]] std::unique_ptr<detail::video::readout> make_video_view(const video_view_setup&);

}  // namespace kfft::render
