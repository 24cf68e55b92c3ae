#include "render/audio_view.hpp"

#include "analysis/resolve.hpp"
#include "render/allocation.hpp"

namespace kfft::render {
namespace {

/// Over the ten octaves of hearing, these are 12, 6, 3 and 1.5 bars an octave.
std::size_t bars_for(std::size_t width) {
    return width >= 2400 ? 120 : width >= 800 ? 60 : width >= 240 ? 30 : 15;
}

}  // namespace

void audio_scene::require_memory(double bytes) const {
    detail::require_memory(memory_in_use + bytes, size_text(frame.format) + " with view=" +
                                                      traits_of(picture.view).name + " and this fft-size");
}

view_traits traits_of(view_kind view) {
    switch (view) {
    case view_kind::overview:
        return {.name = "overview", .make = make_overview, .has_time_axis = true, .keeps_everything = true};
    case view_kind::bars:
        return {.name = "bars", .make = make_bars, .scale = freq_scale::log, .levels = {-90, 0}, .bands_for = bars_for};
    case view_kind::line: return {.name = "line", .make = make_line};
    case view_kind::spectrogram: break;
    }
    return {.name = "spectrogram", .make = make_spectrogram, .has_time_axis = true};
}

}  // namespace kfft::render
