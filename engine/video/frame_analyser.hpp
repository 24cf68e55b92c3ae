#pragma once

#include "fft/provider.hpp"

#include <memory>
#include <optional>
#include <string>

namespace kfft::detail {

/// The 2D spectrum of each frame of a video, on the backend that the settings choose. One thread at a time.
class frame_analyser {
public:
    /// Throws kfft::error for settings that have no meaning for video and for a backend that cannot run.
    frame_analyser(const analysis_settings& settings, const video_format& format);
    /// Starts on `device`, if not null, instead of opening the backend that the settings name.
    frame_analyser(const analysis_settings& settings, const video_format& format, const provider* device);
    ~frame_analyser();

    /// `elapsed` is the time in seconds since the frame before, for smoothing. The pixels must stay until they have
    /// been read, so that the CPU can take over from a device that fails.
    void load(const video_frame& frame, double elapsed);
    /// Forgets earlier frames.
    void reset();

    /// How many floats read_numbers writes in the given unit.
    [[nodiscard]] std::size_t value_count(unit wanted) const;
    void read_numbers(unit wanted, float* values);
    void read_picture(const colouring& how, std::uint32_t* pixels, std::size_t stride);

    [[nodiscard]] const analysis_settings& settings() const;
    [[nodiscard]] std::string active_backend() const;
    /// Why `automatic` left its device for the CPU; given once.
    [[nodiscard]] std::optional<std::string> take_warning();

private:
    struct state;
    std::unique_ptr<state> state_;
};

}  // namespace kfft::detail
