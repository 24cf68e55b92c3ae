#pragma once

#include "audio/meter/tone_finder.hpp"
#include "render/audio/audio_view.hpp"

#include <optional>

namespace kfft::render {

/// Paints the spectrum from which a tone's figures come, with the tone and its harmonics labelled. Unlike the mean of
/// the usual short windows, it shows harmonics down to the noise. It paints nothing if no channel has a tone.
[[nodiscard]] std::optional<picture_map> paint_tone(canvas picture, audio_scene scene,
                                                    const detail::tone_finder& tones);

}  // namespace kfft::render
