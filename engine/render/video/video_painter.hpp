#pragma once

#include "render/chart/picture.hpp"

#include <kfft/media.hpp>
#include <kfft/settings.hpp>

#include <memory>
#include <optional>
#include <string>

namespace kfft::render {

/// Analyses video frames and shows each one's spectrum. One thread at a time.
class video_painter {
public:
    struct setup {
        analysis_settings analysis{};
        picture_settings picture{};
        video_format input{};
        picture_format output{};
    };

    /// Throws kfft::error for settings that have no meaning for video and for a backend that cannot run.
    explicit video_painter(const setup&);
    ~video_painter();

    /// Keeps the analysis, and its smoothing, if only the picture changes. If it throws, nothing has changed.
    void reconfigure(const setup&);

    /// Paints every pixel. `elapsed` is the time in seconds since the frame before.
    void paint(const video_frame&, double elapsed, canvas);
    /// Forgets earlier frames.
    void reset();

    [[nodiscard]] std::string active_backend() const;
    /// Why `automatic` left its device for the CPU; given once.
    [[nodiscard]] std::optional<std::string> take_warning();

private:
    struct state;
    std::unique_ptr<state> state_;
};

}  // namespace kfft::render
