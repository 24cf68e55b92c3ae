#include "audio/sources/source.hpp"

#include "audio/stft/audio_gain.hpp"
#include "audio/stft/framer.hpp"
#include "options/limits.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace kfft::detail {
namespace {

struct source_row {
    source_layout (*layout)(const source_parts&);
    std::unique_ptr<audio_source> (*make)(const source_parts&, window_stream&, checkpoint&);
};

source_row row_for(const source_parts& parts) {
    switch (parts.transform) {
    case transform_kind::multi: return {multi_layout, make_multi_source};
    case transform_kind::cqt: return {cqt_layout, make_cqt_source};
    case transform_kind::automatic:
    case transform_kind::stft: break;
    }
    if (parts.reassigned_into)
        return {reassigned_layout, make_reassigned_source};
    return {stft_layout, make_stft_source};
}

/// Whatever works in octaves, or weighs by the ear, has no meaning for a spectrum with two sides.
void require_linear_analysis(const option_set& options) {
    const auto refuse_if = [&](bool is_wrong, std::string_view name) {
        if (is_wrong)
            throw settings_error(std::string(name) + "=" + options.text(name) + " cannot go with iq, whose spectrum " +
                                 "has two sides on a linear scale; leave it out");
    };
    refuse_if(options[opt::freq_scale] != freq_scale::linear, opt::freq_scale);
    refuse_if(options[opt::transform] > transform_kind::stft, opt::transform);
    refuse_if(options[opt::weighting] != weighting_curve::none, opt::weighting);
    refuse_if(options[opt::tilt] != 0, opt::tilt);
}

freq_scale scale_for(const option_set& options, const source_use& use) {
    if (options[opt::iq]) {
        require_linear_analysis(options);
        return freq_scale::linear;
    }
    const freq_scale scale = options[opt::freq_scale];
    if (options[opt::transform] != transform_kind::cqt)
        return use.scale.value_or(scale);
    if (scale == freq_scale::chroma && use.has_phases)
        throw settings_error("pitch classes have no phase; set freq-scale=note, or another unit");
    if (scale != freq_scale::linear && scale != freq_scale::note && scale != freq_scale::chroma)
        throw settings_error("transform=cqt has bands of its own, which are not those of freq-scale=" +
                             options.text(opt::freq_scale) + "; set freq-scale=note, or transform=multi");
    return scale == freq_scale::linear ? freq_scale::note : scale;
}

transform_kind transform_for(const option_set& options, freq_scale scale, const source_use& use) {
    const transform_kind asked = options[opt::transform];
    // Only the constant-Q transform has bands with a phase.
    if (options[opt::iq] || (use.has_phases && asked != transform_kind::cqt))
        return transform_kind::stft;
    if (asked != transform_kind::automatic)
        return asked;
    if (scale == freq_scale::chroma)
        return transform_kind::cqt;
    const bool has_narrow_bass = scale == freq_scale::log || scale == freq_scale::note || use.prefers_multi;
    const bool keeps_one_window =
        use.prefers_one_window || framing_part::is_sized_by(options) || !framing_part::of(options).is_centred();
    const bool takes_multi = scale == freq_scale::octave || (has_narrow_bass && !keeps_one_window);
    return takes_multi ? transform_kind::multi : transform_kind::stft;
}

/// For a transform whose windows differ in length.
void arrange_windows(source_parts& parts, const option_set& options, const source_use& use) {
    framing_part& sizes = parts.framing;
    const std::string name = "transform=" + choice_name(opt::transform, parts.transform);
    if (!sizes.is_centred())
        throw settings_error("the windows of " + name + " differ in length, and share a centre only with padding " +
                             "and framing=default; set those, or transform=stft");
    parts.max_window = options[opt::max_window];
    if (use.ends_together)
        parts.common_end = std::max<std::size_t>(1, sizes.window_size - framing(sizes).lead);
    if (parts.transform == transform_kind::multi && !needs_longer_windows(parts)) {
        parts.transform = transform_kind::stft;
        parts.max_window = 0;
        parts.common_end = 0;
    }
    if (parts.transform != transform_kind::cqt)
        return;
    if (parts.input.removes_mean || parts.input.emphasises_windows())
        throw settings_error("detrend=mean and pre-emphasis act on one window for all bands, which " + name +
                             " does not have; leave them out, or set tilt");
    parts.covers_hops = use.skips_nothing && !use.has_phases;
    // The bands have lengths of their own, so these sizes no longer decide anything.
    if (!use.ends_together)
        sizes.fft_size = sizes.window_size = framing_part{}.fft_size;
}

}  // namespace

source_request::source_request(const option_set& options, const source_use& wanted)
    : use(wanted), transform(transform_for(options, scale_for(options, use), use)),
      bands(band_part::asked_by(options, scale_for(options, use), transform)),
      takes_every_bin(use.has_phases && transform == transform_kind::stft) {}

source_parts::source_parts(const option_set& options, const audio_format& format, const source_request& request)
    : input(input_part::of(options, format, request.use.has_phases)), framing(framing_part::of(options)),
      window(window_part::of_audio(options)), normalization(options[opt::normalization]),
      bands(request.takes_every_bin ? request.bands.every_bin(rate()) : request.bands.resolved(rate())),
      reassigned_into(request.reassigned_into), averages(request.use.averages), has_phases(request.use.has_phases) {
    const source_use& use = request.use;
    if (!use.has_phases)
        weighting = weighting_part::of(options);
    if (use.skips_nothing && framing.hop_size > framing.window_size)
        framing.hop_size = std::max<std::size_t>(1, framing.window_size / 2);
    if (use.has_smooth_ends && framing.edges != padding::none) {
        framing.edges = padding::zeros;
        framing.predicts = true;
        framing.is_iq = input.is_iq;
    }
    if (bands.count != 0 && request.transform != transform_kind::stft) {
        transform = request.transform;
        arrange_windows(*this, options, use);
    }
    if (reassigned_into && input.is_iq)
        throw settings_error("reassign cannot go with iq; set reassign=false");
    if (reassigned_into && !is_plain())
        throw settings_error("reassign needs one window size and a frequency axis; set transform=stft and a "
                             "scale other than chroma, or reassign=false");
}

std::string source_parts::size_text() const {
    const std::string windows = transform == transform_kind::cqt ? named("bands-per-octave", bands.per_octave)
                                                                 : named("fft-size", framing.fft_size);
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
    double peak = audio_gain(model, normalization, input).overall * model.sum / (input.is_iq ? 1 : 2);
    if (transform == transform_kind::cqt && normalization == normalization::none)
        peak = input.gain * std::sqrt(static_cast<double>(framing.window_size)) / 2;
    return (peak > 0 ? 20 * std::log10(peak) : 0) + weighting.calibration;
}

source_layout layout_of(const source_parts& parts) {
    source_layout layout = row_for(parts).layout(parts);
    return parts.averages ? mean_layout(std::move(layout)) : layout;
}

std::unique_ptr<audio_source> make_source(const source_parts& parts, window_stream& stream, checkpoint& progress) {
    return row_for(parts).make(parts, stream, progress);
}

}  // namespace kfft::detail
