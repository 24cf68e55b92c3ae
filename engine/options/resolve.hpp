// Checks settings against each other and the input, and fills in their automatic values.
#pragma once

#include "options/limits.hpp"

#include <kfft/media.hpp>
#include <kfft/settings.hpp>

#include <string>

namespace kfft::detail {

/// Fills in window_size, hop_size, detrend, bands (0 only for plain bins), min_freq and max_freq, and clears what
/// phase and complex values ignore. Resolving again changes nothing. Throws kfft::error, before anything large is
/// allocated.
[[nodiscard]] analysis_settings resolve(analysis_settings settings, const audio_format& format);
/// Fills in detrend. Throws kfft::error.
[[nodiscard]] analysis_settings resolve(analysis_settings settings, const video_format& format);

/// How many channels a frame of the analysis has.
[[nodiscard]] inline unsigned output_channels(const analysis_settings& resolved, const audio_format& format) {
    return resolved.channel_mode == channel_mode::separate ? format.channels : 1;
}

/// The bytes that an analysis takes at most.
[[nodiscard]] double working_memory(const analysis_settings& resolved, const audio_format& format);
/// The same for the analysis of frames and something further, whose description goes in front of the frame size.
void require_frame_memory(const analysis_settings&, const video_format&, double further_bytes,
                          const std::string& further_cause);
/// Such as "fft-size (2048) with 2 channels".
[[nodiscard]] std::string size_text(const analysis_settings& settings, const audio_format& format);

}  // namespace kfft::detail
