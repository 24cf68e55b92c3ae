#include "audio/sources/source.hpp"

#include "audio/stft/audio_gain.hpp"
#include "audio/stft/framer.hpp"
#include "options/limits.hpp"

#include <algorithm>
#include <cmath>

namespace kfft::detail {
namespace {

struct source_row {
    /// The choice of `transform` that gives it.
    const char* transform;
    source_layout (*layout)(const source_parts&);
    std::unique_ptr<audio_source> (*make)(const source_parts&, checkpoint&);
};

/// In the order of source_kind.
constexpr source_row sources[] = {
    {"stft", stft_layout, make_stft_source},
    {"stft", reassigned_layout, make_reassigned_source},
    {"multi", multi_layout, make_multi_source},
    {"cqt", cqt_layout, make_cqt_source},
};

source_row row_for(const source_parts& parts) {
    if (parts.bands.scale.kind == freq_scale::chroma)
        return {"cqt", chroma_layout, make_chroma_source};
    return sources[static_cast<std::size_t>(parts.kind)];
}

void choose_transform(source_parts& parts, const option_set& options, const band_part& asked, const source_use& use) {
    const auto transform = options[opt::transform];
    // Only the constant-Q transform has bands with a phase.
    if (use.has_phases && transform != transform_kind::cqt)
        return;
    if (use.has_phases && asked.scale.kind == freq_scale::chroma)
        throw settings_error("pitch classes have no phase; set freq-scale=note, or another unit");
    parts.bands = asked.resolved(parts.rate());
    if (asked.is_constant_q)
        parts.kind = source_kind::cqt;
    else if (parts.bands.count != 0 && takes_multi(options, asked.scale.kind, use))
        parts.kind = source_kind::multi;
}

void arrange_windows(source_parts& parts, const option_set& options, const source_use& use) {
    framing_part& sizes = parts.framing;
    const std::string name = std::string("transform=") + name_of(parts.kind);
    if (!sizes.is_centred())
        throw settings_error("the windows of " + name + " differ in length, and share a centre only with padding " +
                             "and framing=default; set those, or transform=stft");
    parts.max_window = options[opt::max_window];
    if (use.ends_together)
        parts.common_end = std::max<std::size_t>(1, sizes.window_size - framing(sizes).lead);
    if (parts.kind == source_kind::multi && !needs_longer_windows(parts)) {
        parts.kind = source_kind::stft;
        parts.max_window = 0;
        parts.common_end = 0;
    }
    if (parts.kind != source_kind::cqt)
        return;
    if (parts.input.conditions_windows())
        throw settings_error("detrend=mean and pre-emphasis act on one window for all bands, which " + name +
                             " does not have; leave them out, or set tilt");
    parts.covers_hops = use.skips_nothing && !use.has_phases;
    // The bands have lengths of their own, so these sizes no longer decide anything.
    if (!use.ends_together)
        sizes.fft_size = sizes.window_size = framing_part{}.fft_size;
}

/// Whether the options choose a window, or ask for something that only one window for all bands can give.
bool asks_for_one_window(const option_set& options) {
    return framing_part::is_sized_by(options) || options[opt::reassign] || options[opt::energy] != energy_kind::none ||
           !framing_part::of(options).is_centred() || scale_part{options[opt::unit]}.has_phases();
}

}  // namespace

bool takes_multi(const option_set& options, freq_scale scale, const source_use& use) {
    if (const auto transform = options[opt::transform]; transform != transform_kind::automatic)
        return transform == transform_kind::multi;
    const bool has_narrow_bass = scale == freq_scale::log || scale == freq_scale::note;
    return scale == freq_scale::octave || ((has_narrow_bass || use.prefers_multi) && !asks_for_one_window(options));
}

source_parts::source_parts(const option_set& options, const audio_format& format, const std::optional<band_part>& asked,
                           const source_use& use)
    : input(input_part::of(options, format, use.has_phases)), framing(framing_part::of(options)),
      window(window_part::of_audio(options)), normalization(options[opt::normalization]),
      bands(band_part::every_bin(rate())) {
    if (!use.has_phases)
        weighting = weighting_part::of(options);
    if (use.skips_nothing && framing.hop_size > framing.window_size)
        framing.hop_size = std::max<std::size_t>(1, framing.window_size / 2);
    if (use.has_smooth_ends && framing.edges != padding::none) {
        framing.edges = padding::zeros;
        framing.predicts = true;
    }
    if (asked)
        choose_transform(*this, options, *asked, use);
    if (kind != source_kind::stft)
        arrange_windows(*this, options, use);
}

std::string source_parts::size_text() const {
    const std::string windows =
        kind == source_kind::cqt ? named("bands-per-octave", bands.per_octave) : named("fft-size", framing.fft_size);
    return windows + (max_window != 0 ? " and " + named("max-window", max_window) : "") + " with " +
           std::to_string(input.stored.format.channels) + " channels";
}

double source_parts::full_scale_level() const {
    // A window's sums grow in proportion to its length, so a short one stands in for one that is slow to compute.
    const std::size_t length = std::min<std::size_t>(framing.window_size, 256);
    window_function model = window.weights(length);
    const double times_longer = static_cast<double>(framing.window_size) / static_cast<double>(length);
    model.sum *= times_longer;
    model.sum_of_squares *= times_longer;
    double peak = audio_gain(model, normalization, input).overall * model.sum / 2;
    if (kind == source_kind::cqt && normalization == normalization::none)
        peak = input.gain * std::sqrt(static_cast<double>(framing.window_size)) / 2;
    return (peak > 0 ? 20 * std::log10(peak) : 0) + weighting.calibration;
}

const char* name_of(source_kind kind) {
    return sources[static_cast<std::size_t>(kind)].transform;
}

source_layout layout_of(const source_parts& parts) {
    return row_for(parts).layout(parts);
}

std::unique_ptr<audio_source> make_source(const source_parts& parts, checkpoint& progress) {
    return row_for(parts).make(parts, progress);
}

}  // namespace kfft::detail
