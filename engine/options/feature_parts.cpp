#include "options/feature_parts.hpp"

#include "fft/errors.hpp"
#include "options/limits.hpp"
#include "options/presets.hpp"

#include <algorithm>
#include <limits>

namespace kfft::detail {

cepstral_part cepstral_part::of(const option_set& options, const scale_part& scale, std::size_t bands) {
    if (scale.has_phases())
        return {};
    cepstral_part part{.cepstra = option<std::size_t>(options, "cepstra"),
                       .energy = option<energy_kind>(options, "energy")};
    if (part.cepstra > bands)
        throw settings_error(named("cepstra", part.cepstra) + " is more than " + named("the count of bands", bands) +
                             "; lower cepstra or raise bands");
    if (part.cepstra != 0)
        part.lifter = option<double>(options, "lifter");
    if (part.energy != energy_kind::none)
        part.energy_floor =
            std::max<double>(option<double>(options, "energy-floor"), std::numeric_limits<float>::epsilon());
    const auto style = option<cepstral_style>(options, "cepstral-style");
    if (style == cepstral_style::librosa ? part.lifter != 0 : part.changes_frames())
        part.style = style;
    return part;
}

packet_part packet_part::of(const option_set& options, const scale_part& scale) {
    const double decades = option<double>(options, "peak-clamp") / (scale.takes_magnitudes ? 20 : 10);
    packet_part part{.frames = option<std::size_t>(options, "frames-per-buffer"),
                     .clamp_depth = scale.unit == unit::db ? scale.per_decade * decades : 0,
                     .norm = scale.has_phases() ? band_norm::none : option<band_norm>(options, "band-norm")};
    // A frame that is normalized by itself is all zeros.
    const bool needs_clip = presets()[option<std::size_t>(options, "preset")].takes_whole_clips ||
                            (part.norm != band_norm::none && part.frames == 1);
    part.spans_clip = needs_clip && part.spans_frames() && !options.is_set("frames-per-buffer");
    return part;
}

}  // namespace kfft::detail
