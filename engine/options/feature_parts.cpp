#include "options/feature_parts.hpp"

#include "options/limits.hpp"
#include "options/presets.hpp"

#include <kfft/error.hpp>

#include <algorithm>
#include <limits>

namespace kfft::detail {

cepstral_part cepstral_part::of(const option_set& options, const scale_part& scale, std::size_t bands) {
    if (scale.has_phases())
        return {};
    cepstral_part part{.cepstra = options[opt::cepstra], .energy = options[opt::energy]};
    if (part.cepstra > bands)
        throw settings_error(named("cepstra", part.cepstra) + " is more than " + named("the count of bands", bands) +
                             "; lower cepstra or raise bands");
    if (part.cepstra != 0)
        part.lifter = options[opt::lifter];
    if (part.energy != energy_kind::none)
        part.energy_floor = std::max<double>(options[opt::energy_floor], std::numeric_limits<float>::epsilon());
    const auto style = options[opt::cepstral_style];
    if (style == cepstral_style::librosa ? part.lifter != 0 : part.changes_frames())
        part.style = style;
    return part;
}

packet_part packet_part::of(const option_set& options, const scale_part& scale) {
    const double decades = options[opt::peak_clamp] / (scale.takes_magnitudes ? 20 : 10);
    packet_part part{.frames = options[opt::frames_per_buffer],
                     .clamp_depth = scale.unit == unit::db ? scale.per_decade * decades : 0,
                     .norm = scale.has_phases() ? band_norm::none : options[opt::band_norm]};
    // A frame that is normalized by itself is all zeros.
    const bool needs_clip = preset_has(options, whole_clips) || (part.norm != band_norm::none && part.frames == 1);
    part.spans_clip = needs_clip && part.spans_frames() && !options.is_set(opt::frames_per_buffer);
    return part;
}

}  // namespace kfft::detail
