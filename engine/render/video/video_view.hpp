#pragma once

#include "render/chart/auto_range.hpp"
#include "render/chart/chart.hpp"
#include "video/readout.hpp"
#include "video/settings.hpp"

namespace kfft::render {

/// The fewest seconds that a view is told lie between two frames.
inline constexpr double shortest_step = 1e-5;
/// An overview keeps this many floats for each of its pixels.
inline constexpr std::size_t overview_cells_per_column = 4;

struct video_view_setup {
    detail::video::settings analysis{};
    option_set options{};
    video_format input{};
    picture_format output{};
};

/// A view that paints the whole picture of each frame.
class frame_view : public detail::video::readout {
public:
    /// Of the last picture.
    [[nodiscard]] virtual picture_map map() const = 0;
    /// Where auto-range has got to, which a view that replaces this one may take over.
    [[nodiscard]] range_glide& glide() { return glide_; }

private:
    range_glide glide_;
};

/// A view that writes no target, but gathers the frames for one picture.
class whole_stream_view : public detail::video::readout {
public:
    [[nodiscard]] detail::video::result_shape shape() const final { return {}; }

    /// Forgets all frames. The next one lies at this time on the axis.
    virtual void restart(double origin) = 0;
    /// Takes over what a view that it replaces has gathered, as far as that still has a meaning.
    virtual void adopt(const whole_stream_view& earlier) = 0;
    /// Paints every pixel, while no frame is pending. It changes no later picture.
    virtual picture_map paint(canvas picture) = 0;
};

/// A frame_view or a whole_stream_view. Throws kfft::error for settings that have no meaning for video.
[[nodiscard]] std::unique_ptr<detail::video::readout> make_video_view(const video_view_setup&);

/// The radial curve of each frame against time. `outline` needs only its axes and its colour bar.
[[nodiscard]] std::unique_ptr<whole_stream_view> make_video_overview(const video_view_setup&, chart outline,
                                                                     const colour_scale&);
/// The mean 2D spectrum of all frames. `shown` is the chart of one frame's.
[[nodiscard]] std::unique_ptr<whole_stream_view> make_video_average(const video_view_setup&, const chart& shown);

}  // namespace kfft::render
