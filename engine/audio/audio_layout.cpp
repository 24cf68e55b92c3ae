#include "audio/numbers_plan.hpp"

#include "audio/samples/sample_intake.hpp"
#include "audio/steps/step.hpp"
#include "options/limits.hpp"

#include <limits>

namespace kfft {
namespace detail {
namespace {

void require_levels_to_average(const option_set& options, const scale_part& scale) {
    const std::string_view cause = scale.has_phases()                           ? opt::unit.name
                                   : options[opt::energy] != energy_kind::none  ? opt::energy.name
                                   : options[opt::band_norm] != band_norm::none ? opt::band_norm.name
                                                                                : "";
    if (!cause.empty())
        throw settings_error("view=average gives one frame of mean power, for which " + std::string(cause) + "=" +
                             options.text(cause) + " has no meaning; change that, or set view=spectrogram");
}

chain_parts chain_for(const option_set& options, const audio_format& format) {
    const scale_part scale = scale_part::of(options, options[opt::band_sum] == band_sum::magnitude);
    const bool averages = options[opt::view] == view_kind::average;
    if (averages)
        require_levels_to_average(options, scale);
    source_request request(options, {.has_phases = scale.has_phases(),
                                     .prefers_one_window = options[opt::energy] != energy_kind::none,
                                     .skips_nothing = averages,
                                     .has_smooth_ends = averages,
                                     .averages = averages});
    if (scale.takes_magnitudes)
        request.bands.root_guard = options[opt::root_guard];
    const source_parts source(options, format, request);
    if (source.transform != transform_kind::stft && options[opt::energy] != energy_kind::none)
        throw settings_error("energy is that of one window for all bands; set transform=stft or energy=none");
    if (source.input.is_iq && options[opt::energy] != energy_kind::none)
        throw settings_error("energy cannot go with iq; set energy=none");
    if (scale.takes_magnitudes && source.transform == transform_kind::cqt)
        throw settings_error("transform=cqt sums no bins; set band-sum=power, and unit=magnitude for magnitudes");
    if (scale.takes_magnitudes && source.bands.count != 0 && source.normalization != normalization::none)
        throw settings_error("normalization=" + options.text(opt::normalization) +
                             " scales bands of power, but band-sum is magnitude; set normalization=none");
    chain_parts parts(options, source, scale);
    parts.cepstral = cepstral_part::of(options, scale, parts.layout.frequencies.size());
    parts.packet = packet_part::of(options, scale);
    if (averages)
        parts.packet = {.clamp_depth = parts.packet.clamp_depth};
    return parts;
}

std::vector<double> frequencies_of(const source_layout& layout, const cepstral_part& cepstral) {
    constexpr double none = std::numeric_limits<double>::quiet_NaN();
    std::vector<double> centres = cepstral.cepstra != 0 ? std::vector(cepstral.cepstra, none) : layout.frequencies;
    if (cepstral.cepstra == 0 && cepstral.energy != energy_kind::none)
        centres.insert(cepstral.style == cepstral_style::htk ? centres.end() : centres.begin(), none);
    return centres;
}

double memory_of(const chain_parts& parts) {
    const packet_part& packet = parts.packet;
    if (!parts.cepstral.changes_frames())
        return parts.memory(packet.frames);
    return parts.memory(packet.clamp_depth != 0 && !packet.spans_clip ? packet.frames : 1) + cepstrum_memory(parts) +
           static_cast<double>(parts.frame_size()) * static_cast<double>(packet.frames) * sizeof(float);
}

option_set filled_in(option_set options, const chain_parts& parts) {
    const source_parts& source = parts.source;
    options.set(opt::window_size, framing_part::of(options).window_size)
        .set(opt::hop_size, source.framing.hop_size)
        .set(opt::symmetric_window, source.window.variant.is_symmetric)
        .set(opt::detrend, source.input.removes_mean ? detrend::mean : detrend::none)
        .set(opt::freq_scale, source.bands.scale.kind)
        .set(opt::bands, source.bands.count != 0 ? parts.layout.frequencies.size() : 0)
        .set(opt::bands_per_octave, source.bands.per_octave)
        .set(opt::min_freq, source.bands.min_freq)
        .set(opt::max_freq, source.bands.max_freq)
        .set(opt::smoothing, parts.smoothing)
        .set(opt::view, source.averages ? view_kind::average : view_kind::spectrogram);
    if (source.averages)
        options.set(opt::frames_per_buffer, 1);
    if (source.transform != transform_kind::stft || options[opt::transform] != transform_kind::automatic)
        options.set(opt::transform, source.transform);
    if (!parts.scale.has_phases())
        return options;
    if (options[opt::channel_mode] == channel_mode::average && !source.input.is_iq)
        options.set(opt::channel_mode, channel_mode::separate);
    // Values with phases skip all that shapes levels, whatever a preset says.
    return options.unset(opt::weighting)
        .unset(opt::tilt)
        .unset(opt::calibration)
        .set(opt::band_sum, band_sum::power)
        .set(opt::cepstra, 0)
        .set(opt::energy, energy_kind::none)
        .set(opt::band_norm, band_norm::none);
}

}  // namespace

numbers_plan::numbers_plan(const option_set& options, const audio_format& format)
    : chain(chain_for(options, format)), fill(chain.source.averages ? tensor_fill::silence : options[opt::tensor_fill]),
      frequencies(frequencies_of(chain.layout, chain.cepstral)), resolved(filled_in(options, chain)),
      asked_max_freq(options[opt::max_freq]) {
    const framing_part& framing = chain.source.framing;
    const std::size_t cepstra = chain.cepstral.cepstra;
    require_memory(memory_of(chain), chain.source.size_text() + (cepstra != 0 ? ", " + named("cepstra", cepstra) : "") +
                                         " and " + named("frames-per-buffer", chain.packet.frames) +
                                         (framing.drops_last ? ", holding back " + named("hop-size", framing.hop_size) +
                                                                   " for drop-last-frame,"
                                                             : ""));
}

void numbers_plan::warn(const warning_list& warnings) const {
    const double half_rate = chain.source.rate() / 2.0;
    // Without a preset, a high max-freq is only a way to ask for all frequencies.
    if (resolved.has_preset() && chain.source.bands.scale.kind == freq_scale::mel && asked_max_freq > half_rate)
        warnings.add_once(
            named("max-freq", asked_max_freq) + " is above " + named("half the sample rate", half_rate) +
            " and is lowered to that, which moves every mel band from where the model expects it; set input-rate to " +
            number_text(2 * asked_max_freq) + " or more, or lower max-freq");
}

}  // namespace detail

audio_layout::audio_layout(const option_set& options, const audio_format& format)
    : plan_(std::make_shared<detail::numbers_plan>(options, format)) {}
audio_layout::audio_layout(const audio_layout&) = default;
audio_layout& audio_layout::operator=(const audio_layout&) = default;
audio_layout::~audio_layout() = default;

const option_set& audio_layout::options() const {
    return plan_->resolved;
}

double audio_layout::rate() const {
    return plan_->chain.source.rate();
}

std::size_t audio_layout::channels() const {
    return plan_->chain.layout.channels;
}

std::span<const double> audio_layout::frequencies() const {
    return plan_->frequencies;
}

std::size_t audio_layout::frame_size() const {
    return plan_->chain.frame_size();
}

std::uint64_t audio_layout::frame_count(std::uint64_t samples) const {
    return plan_->chain.layout.timing.count(detail::converted_length(plan_->chain.source.input, samples));
}

std::size_t audio_layout::memory() const {
    return static_cast<std::size_t>(detail::memory_of(plan_->chain));
}

std::uint64_t audio_layout::centre_of(std::uint64_t frame) const {
    return plan_->chain.layout.timing.centre_of(frame);
}

}  // namespace kfft
