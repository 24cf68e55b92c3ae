#include "audio/numbers_plan.hpp"

#include "audio/samples/sample_intake.hpp"
#include "audio/steps/cepstrum.hpp"
#include "options/limits.hpp"
#include "options/table.hpp"

#include <limits>

namespace kfft {
namespace detail {
namespace {

spectra_parts spectra_of(const option_set& options, const audio_format& format) {
    const scale_part scale = scale_part::of(options, options[opt::band_sum] == band_sum::magnitude);
    source_parts source(options, format, band_part::asked_by(options), {.has_phases = scale.has_phases()});
    if (source.kind != source_kind::stft && options[opt::energy] != energy_kind::none)
        throw settings_error("energy is that of one window for all bands; set transform=stft or energy=none");
    if (source.kind == source_kind::cqt && scale.takes_magnitudes)
        throw settings_error("transform=cqt sums no bins; set band-sum=power, and unit=magnitude for magnitudes");
    if (scale.takes_magnitudes) {
        if (source.bands.count != 0 && source.normalization != normalization::none)
            throw settings_error("normalization=" + options.text(opt::normalization) +
                                 " scales bands of power, but band-sum is magnitude; set normalization=none");
        source.bands.root_guard = options[opt::root_guard];
    }
    return {options, source, scale};
}

std::vector<double> frequencies_of(const source_layout& layout, const cepstral_part& cepstral) {
    constexpr double none = std::numeric_limits<double>::quiet_NaN();
    std::vector<double> centres = cepstral.cepstra != 0 ? std::vector(cepstral.cepstra, none) : layout.frequencies;
    if (cepstral.cepstra == 0 && cepstral.energy != energy_kind::none)
        centres.insert(cepstral.style == cepstral_style::htk ? centres.end() : centres.begin(), none);
    return centres;
}

/// Without a preset, a high max-freq is only a way to ask for all frequencies.
std::optional<std::string> moved_bands_warning(const option_set& options, const source_parts& source) {
    const auto asked = options[opt::max_freq];
    const double half_rate = source.rate() / 2.0;
    if (!options.has_preset() || source.bands.scale.kind != freq_scale::mel || asked <= half_rate)
        return std::nullopt;
    return named("max-freq", asked) + " is above " + named("half the sample rate", half_rate) +
           " and is lowered to that, which moves every mel band from where the model expects it; set input-rate to " +
           number_text(2 * asked) + " or more, or lower max-freq";
}

/// A convention appears in the caps only where it changes the values.
option_set without_idle_conventions(option_set options, const numbers_plan& plan) {
    const source_parts& source = plan.spectra.source;
    const std::pair<const char*, bool> conventions[] = {
        {"tuning", source.bands.scale.tuning != concert_pitch},
        {"framing", source.framing.rule != frame_rule::standard},
        {"symmetric-window", source.window.variant.is_symmetric},
        {"blackman-coefficient", source.window.variant.second_harmonic != 0},
        {"input-channel", source.input.stored.only_channel.has_value()},
        {"pre-emphasis-span", source.input.emphasises_stream},
        {"band-sum", plan.spectra.scale.takes_magnitudes},
        {"cepstra", plan.cepstral.cepstra != 0},
        {"lifter", plan.cepstral.lifter != 0},
        {"energy", plan.cepstral.energy != energy_kind::none},
        {"cepstral-style", plan.cepstral.style != cepstral_style::kaldi},
        {"band-norm", plan.packet.norm != band_norm::none},
    };
    for (const auto& [name, has_effect] : conventions)
        if (const option_row& row = option_named(name); !has_effect && option_access::get(options, row) != row.initial)
            option_access::put(options, row, row.initial);
    return options;
}

double memory_of(const numbers_plan& plan) {
    const double levels = plan.spectra.memory(plan.packet.frames);
    if (!plan.cepstral.changes_frames())
        return levels;
    const source_layout& layout = plan.spectra.layout;
    const double energy = plan.cepstral.energy != energy_kind::none ? layout.memory : 0;
    return (plan.packet.clamp_depth != 0 && !plan.packet.spans_clip ? levels : plan.spectra.memory(1)) + energy +
           cepstrum::memory(plan.cepstral, layout.frequencies.size()) +
           static_cast<double>(plan.frame_size()) * static_cast<double>(plan.packet.frames) * sizeof(float);
}

option_set filled_in(option_set options, const spectra_parts& spectra) {
    const source_parts& source = spectra.source;
    options.set(opt::window_size, static_cast<double>(framing_part::of(options).window_size))
        .set(opt::hop_size, static_cast<double>(source.framing.hop_size))
        .set(opt::detrend, source.input.removes_mean ? detrend::mean : detrend::none)
        .set(opt::freq_scale, source.bands.scale.kind)
        .set(opt::bands, source.bands.count != 0 ? static_cast<double>(spectra.layout.frequencies.size()) : 0)
        .set(opt::bands_per_octave, source.bands.per_octave)
        .set(opt::min_freq, source.bands.min_freq)
        .set(opt::max_freq, source.bands.max_freq)
        .set(opt::smoothing, spectra.smoothing);
    if (spectra.scale.has_phases() && options[opt::channel_mode] == channel_mode::average)
        options.set(opt::channel_mode, channel_mode::separate);
    if (source.kind != source_kind::stft || options[opt::transform] != transform_kind::automatic)
        options.set(opt::transform.name, name_of(source.kind));
    if (spectra.scale.has_phases())
        options.unset(opt::weighting).unset(opt::tilt).unset(opt::calibration);
    return options;
}

}  // namespace

numbers_plan::numbers_plan(const option_set& options, const audio_format& format)
    : spectra(spectra_of(options, format)),
      cepstral(cepstral_part::of(options, spectra.scale, spectra.layout.frequencies.size())),
      packet(packet_part::of(options, spectra.scale)), fill(options[opt::tensor_fill]),
      frequencies(frequencies_of(spectra.layout, cepstral)), warning(moved_bands_warning(options, spectra.source)) {
    resolved = without_idle_conventions(filled_in(options, spectra), *this);
    const framing_part& framing = spectra.source.framing;
    require_memory(
        memory_of(*this),
        spectra.source.size_text() + (cepstral.cepstra != 0 ? ", " + named("cepstra", cepstral.cepstra) : "") +
            " and " + named("frames-per-buffer", packet.frames) +
            (framing.drops_last ? ", holding back " + named("hop-size", framing.hop_size) + " for drop-last-frame,"
                                : ""));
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

unsigned audio_layout::rate() const {
    return plan_->spectra.source.rate();
}

std::size_t audio_layout::channels() const {
    return plan_->spectra.layout.channels;
}

std::span<const double> audio_layout::frequencies() const {
    return plan_->frequencies;
}

std::size_t audio_layout::frame_size() const {
    return plan_->frame_size();
}

std::uint64_t audio_layout::frame_count(std::uint64_t samples) const {
    return plan_->spectra.layout.timing.count(detail::converted_length(plan_->spectra.source.input, samples));
}

std::uint64_t audio_layout::centre_of(std::uint64_t frame) const {
    return plan_->spectra.layout.timing.centre_of(frame);
}

}  // namespace kfft
