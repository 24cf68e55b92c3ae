#include "render/audio/audio_view.hpp"

#include "options/limits.hpp"
#include "render/chart/allocation.hpp"

#include <algorithm>

namespace kfft::render {

void audio_scene::require_memory(double bytes) const {
    detail::require_memory(memory_in_use + bytes,
                           size_text(outline.format) + " with view=" + options.text(opt::view) + " and this fft-size");
}

chart audio_scene::full_chart() const {
    chart shown = outline;
    if (row_of(options[opt::view]).has_time_axis) {
        shown.x = {quantity::seconds, -options[opt::span], 0};
        shown.y = frequency;
        shown.colour_bar = colours;
    } else {
        shown.x = frequency;
        shown.y = {quantity::decibels, colours.range().low, colours.range().high};
    }
    return shown;
}

void convert_panels(const regridder& convert, std::span<const float> from, std::size_t from_panels, std::span<float> to,
                    std::size_t to_panels, bool phase) {
    const std::size_t run = from.size() / from_panels;
    if (to_panels == 1 && from_panels > 1 && !phase) {
        std::vector<float> mean(run);
        for (std::size_t at = 0; at < from.size(); ++at)
            mean[at % run] += from[at];
        for (float& power : mean)
            power /= static_cast<float>(from_panels);
        return convert.apply(mean.data(), to.data());
    }
    std::fill(to.begin(), to.end(), 0.0F);
    for (std::size_t panel = 0; panel < to_panels; ++panel)
        if (const std::size_t source = from_panels == 1 ? 0 : panel; source < from_panels)
            convert.apply(&from[source * run], &to[panel * (to.size() / to_panels)]);
}

std::unique_ptr<audio_view> make_audio_view(const audio_scene& scene) {
    switch (scene.options[opt::view]) {
    case view_kind::overview: return make_overview(scene);
    case view_kind::bars:
    case view_kind::line: return make_live_levels(scene);
    case view_kind::average: return make_average(scene);
    case view_kind::transfer: return make_transfer(scene);
    case view_kind::spectrogram: break;
    }
    return make_spectrogram(scene);
}

}  // namespace kfft::render
