#pragma once

#include <kfft/media.hpp>
#include <kfft/settings.hpp>

#include <memory>
#include <optional>
#include <span>
#include <string>

namespace kfft {

/// Turns each frame of a video, or a single picture, into its 2D spectrum. One thread at a time.
class KFFT_EXPORT video_analyser {
public:
    /// Throws kfft::error for settings or a format that have no meaning and for a backend that cannot run.
    video_analyser(const analysis_settings& settings, const video_format& format);
    video_analyser(video_analyser&&) noexcept;
    video_analyser& operator=(video_analyser&&) noexcept;
    ~video_analyser();

    /// Writes height × width values with DC at (height / 2, width / 2), or for `complex` the unshifted half plane of
    /// height × (width / 2 + 1) pairs. Only `smoothing` reads `elapsed`, the seconds since the frame before.
    void analyse(const video_frame& frame, std::span<float> values, double elapsed = 1.0 / 30);
    /// Forgets earlier frames.
    void reset();

    /// How many values analyse() writes.
    [[nodiscard]] std::size_t frame_size() const;
    /// The settings with each automatic value filled in.
    [[nodiscard]] const analysis_settings& settings() const;
    /// The backend and, if it has one, its device.
    [[nodiscard]] std::string active_backend() const;
    /// Tells, once, why `automatic` left its device for the CPU.
    [[nodiscard]] std::optional<std::string> take_warning();

private:
    struct state;
    std::unique_ptr<state> state_;
};

}  // namespace kfft
