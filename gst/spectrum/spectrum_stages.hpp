// The stages of kfftspectrum: one for each medium and container.
#pragma once

#include "gst/common/stage.hpp"

namespace kfft::gst {

[[nodiscard]] std::unique_ptr<stage> make_audio_numbers(const stage_setup&, outlet&);
[[nodiscard]] std::unique_ptr<stage> make_audio_pictures(const stage_setup&, outlet&);
[[nodiscard]] std::unique_ptr<stage> make_video_numbers(const stage_setup&, outlet&);
[[nodiscard]] std::unique_ptr<stage> make_video_pictures(const stage_setup&, outlet&);

}  // namespace kfft::gst
