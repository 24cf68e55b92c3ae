#include "render/audio/audio_view.hpp"

#include "options/limits.hpp"
#include "render/chart/allocation.hpp"

namespace kfft::render {

void audio_scene::require_memory(double bytes) const {
    detail::require_memory(memory_in_use + bytes, size_text(outline.format) +
                                                      " with view=" + row_of(picture.view).name + " and this fft-size");
}

std::unique_ptr<audio_view> make_audio_view(const audio_scene& scene) {
    switch (scene.picture.view) {
    case view_kind::overview: return make_overview(scene);
    case view_kind::bars: return make_bars(scene);
    case view_kind::line: return make_line(scene);
    case view_kind::spectrogram: break;
    }
    return make_spectrogram(scene);
}

}  // namespace kfft::render
