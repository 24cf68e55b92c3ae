#include "audio/numbers_plan.hpp"

#include "options/limits.hpp"

namespace kfft {
namespace detail {
namespace {

spectra_parts spectra_of(const option_set& options, const audio_format& format) {
    const scale_part scale = scale_part::of(options);
    const band_part asked = band_part::asked_by(options);
    source_parts source(options, format, band_part::every_bin(format.rate), scale.has_phases());
    if (!scale.has_phases())
        source.bands = asked.resolved(format.rate);
    return {options, source, scale};
}

option_set filled_in(option_set options, const spectra_parts& spectra) {
    const source_parts& source = spectra.source;
    options.set("window-size", static_cast<double>(source.framing.window_size))
        .set("hop-size", static_cast<double>(source.framing.hop_size))
        .set("detrend", source.input.removes_mean ? "mean" : "none")
        .set("freq-scale", choice_name("freq-scale", static_cast<int>(source.bands.scale.kind)))
        .set("bands", static_cast<double>(source.bands.count))
        .set("min-freq", source.bands.min_freq)
        .set("max-freq", source.bands.max_freq)
        .set("smoothing", spectra.smoothing);
    if (spectra.scale.has_phases() && option<channel_mode>(options, "channel-mode") == channel_mode::average)
        options.set("channel-mode", "separate");
    return options;
}

}  // namespace

numbers_plan::numbers_plan(const option_set& options, const audio_format& format)
    : spectra(spectra_of(options, format)), packet(packet_part::of(options, spectra.scale)),
      resolved(filled_in(options, spectra)) {
    const framing_part& framing = spectra.source.framing;
    require_memory(spectra.memory(packet.frames),
                   spectra.source.size_text() + " and " + named("frames-per-buffer", packet.frames) +
                       (framing.drops_last
                            ? ", holding back " + named("hop-size", framing.hop_size) + " for drop-last-frame,"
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

std::size_t audio_layout::channels() const {
    return plan_->spectra.layout.channels;
}

std::span<const double> audio_layout::frequencies() const {
    return plan_->spectra.layout.frequencies;
}

std::size_t audio_layout::frame_size() const {
    return plan_->spectra.frame_size();
}

std::uint64_t audio_layout::frame_count(std::uint64_t samples) const {
    return plan_->spectra.layout.timing.count(samples);
}

std::uint64_t audio_layout::centre_of(std::uint64_t frame) const {
    return plan_->spectra.layout.timing.centre_of(frame);
}

}  // namespace kfft
