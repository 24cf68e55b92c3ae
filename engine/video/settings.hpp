#pragma once

#include "options/limits.hpp"
#include "options/parts.hpp"

#include <kfft/error.hpp>
#include <kfft/media.hpp>

#include <new>
#include <string>

namespace kfft::detail::video {

/// What decides a frame's spectrum.
struct KFFT_EXPORT weighting {
    window_part window{};
    kfft::normalization normalization = normalization::amplitude;
    bool remove_mean = true;

    [[nodiscard]] static weighting of(const option_set& options);
    friend bool operator==(const weighting&, const weighting&) = default;
};

/// The options that have a meaning for the analysis of video.
struct KFFT_EXPORT settings {
    video::weighting weighting{};
    kfft::unit unit = unit::db;
    /// Seconds.
    double smoothing = 0;
    backend_part backend{};
    unsigned frames_in_flight = 1;

    /// Throws kfft::error for a value outside its range.
    [[nodiscard]] static settings of(const option_set& options);
};

/// Throws kfft::error for a format that describes no pixels.
KFFT_EXPORT void check_format(const video_format&);
/// Throws kfft::error for a frame of floats, in host memory, with a value that cannot be analysed.
void check_floats(const video_frame& frame, const video_format& format);
/// The bytes that the analysis takes at most.
[[nodiscard]] KFFT_EXPORT double memory_of(const settings&, const video_format&);
/// Throws kfft::error if the analysis and something further, whose description goes in front of the frame size, need
/// more memory than the limit.
KFFT_EXPORT void check_memory(const settings&, const video_format&, double further_bytes = 0,
                              const std::string& further_cause = {});

/// Runs `build`, and turns a lack of memory into an error that names the frame size.
template <class Build>
auto with_frame_memory(const video_format& format, Build build) {
    try {
        return build();
    } catch (const std::bad_alloc&) {
        throw memory_error("there is not enough memory for " + size_text("frame", format.width, format.height) +
                           "; scale the frames down");
    }
}

}  // namespace kfft::detail::video
