#include <kfft/audio_meter.hpp>

#include "audio/band_map.hpp"
#include "audio/spectra.hpp"
#include "audio/spectrum_summary.hpp"
#include "common/windows.hpp"
#include "options/limits.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace kfft {
namespace detail {
namespace {

/// In samples, at least 1, and not always whole.
double interval_of(const option_set& options, unsigned rate) {
    return std::max(1.0, option<double>(options, "interval") * rate / 1e9);
}

source_parts source_for(const option_set& options, const audio_format& format) {
    source_parts source(options, format, band_part::every_bin(format.rate), false);
    source.framing.edges = padding::zeros;
    source.framing.rule = frame_rule::standard;
    source.framing.drops_last = false;
    if (option<std::size_t>(options, "hop-size") == 0)
        source.framing.hop_size =
            std::min(source.framing.hop_size, static_cast<std::size_t>(interval_of(options, format.rate)));
    return source;
}

/// The summary needs every bin, so a meter averages those and forms its bands once for each reading.
struct meter_parts {
    meter_parts(const option_set& options, const audio_format& format)
        : bins(options, source_for(options, format), {unit::power}), banded(bins.source),
          scale(scale_part::of(options)), interval(interval_of(options, format.rate)) {
        if (scale.has_phases())
            throw settings_error("a meter averages power, so unit must be db, magnitude or power");
        banded.bands = band_part::asked_by(options).resolved(format.rate);
        // Beside a frame there are its sums in double, a channel's power, and the levels here and in a message.
        require_memory(bins.memory(6), bins.source.size_text());
    }

    spectra_parts bins;
    source_parts banded;
    scale_part scale;
    double interval;
};

}  // namespace
}  // namespace detail

struct audio_meter::state {
    explicit state(const detail::meter_parts& parts)
        : banded(parts.banded), unit(parts.scale), interval(parts.interval), channels(parts.bins.layout.channels),
          spectra(parts.bins),
          bands(banded, banded.window.weights(banded.framing.window_size).noise_bandwidth(banded.framing.fft_size)),
          summariser(banded), frame(parts.bins.frame_size()), sums(frame.size()), channel_power(bands.input_size()),
          mean_power(parts.bins.layout.frequencies.size()), levels(channels * bands.size()) {}

    void take_reading() {
        const std::size_t bins = mean_power.size();
        std::fill(mean_power.begin(), mean_power.end(), 0.0F);
        // An interval that is shorter than the hop may hold no centre, and then shows the frame before.
        if (summed == 0)
            std::copy(frame.begin(), frame.end(), sums.begin());
        const double per_frame = 1 / static_cast<double>(std::max<std::uint64_t>(summed, 1));
        const float per_channel = 1 / static_cast<float>(channels);
        for (std::size_t channel = 0; channel < channels; ++channel) {
            for (std::size_t bin = 0; bin < bins; ++bin) {
                channel_power[bin] = static_cast<float>(sums[channel * bins + bin] * per_frame);
                mean_power[bin] += channel_power[bin] * per_channel;
            }
            bands.apply(channel_power.data(), &levels[channel * bands.size()]);
        }
        std::fill(sums.begin(), sums.end(), 0.0);
        summed = 0;

        const detail::unit_scale scale(unit);
        scale.from_power(levels);
        summary = summariser.summarise(mean_power);
        peak_level = summary.peak_power;
        scale.from_power({&peak_level, 1});
    }

    detail::source_parts banded;
    detail::scale_part unit;
    double interval;
    std::size_t channels;
    detail::audio_spectra spectra;
    detail::band_map bands;
    detail::summariser summariser;

    std::vector<float> frame;
    std::vector<double> sums;
    detail::aligned_floats channel_power;
    std::vector<float> mean_power;
    std::uint64_t samples = 0;
    std::uint64_t frames = 0;
    std::uint64_t summed = 0;
    std::uint64_t readings = 0;
    bool is_finished = false;

    // The latest reading.
    std::uint64_t start = 0;
    std::uint64_t end = 0;
    std::vector<float> levels;
    detail::spectrum_summary summary;
    float peak_level = 0;
};

audio_meter::audio_meter(const option_set& options, const audio_format& format)
    : state_(detail::with_memory("this meter",
                                 [&] { return std::make_unique<state>(detail::meter_parts(options, format)); })) {}
audio_meter::audio_meter(audio_meter&&) noexcept = default;
audio_meter& audio_meter::operator=(audio_meter&&) noexcept = default;
audio_meter::~audio_meter() = default;

bool audio_meter::adapt(const option_set& options, const audio_format& format) {
    const detail::meter_parts parts(options, format);
    if (!state_->spectra.can_adapt(parts.bins) || parts.banded != state_->banded || parts.scale != state_->unit ||
        parts.interval != state_->interval)
        return false;
    state_->spectra.adapt(parts.bins);
    return true;
}

void audio_meter::stop_when(std::function<bool()> is_unwanted) {
    state_->spectra.progress().stop_when(std::move(is_unwanted));
}

std::size_t audio_meter::push(const audio_block& block) {
    const std::size_t taken = state_->spectra.push(block);
    state_->samples += taken;
    return taken;
}

void audio_meter::finish() {
    state_->spectra.finish();
    state_->is_finished = true;
}

bool audio_meter::next() {
    state& self = *state_;
    const auto end = static_cast<std::uint64_t>(std::llround(static_cast<double>(self.readings + 1) * self.interval));
    const auto has_all_frames = [&] { return self.spectra.parts().layout.timing.centre_of(self.frames) >= end; };
    // The last interval also takes a frame that is centred on the stream's very end.
    const bool may_be_last = end >= self.samples;
    while ((!has_all_frames() || (may_be_last && self.is_finished)) && self.spectra.next(self.frame) != 0) {
        std::transform(self.sums.begin(), self.sums.end(), self.frame.begin(), self.sums.begin(), std::plus{});
        ++self.frames;
        ++self.summed;
    }
    const bool is_complete = self.is_finished ? self.end < self.samples : !may_be_last && has_all_frames();
    if (!is_complete || self.spectra.progress().stopped())
        return false;
    self.start = std::exchange(self.end, std::min(end, self.samples));
    ++self.readings;
    self.take_reading();
    self.spectra.progress().pass(self.sums.size());
    return true;
}

void audio_meter::reset() {
    state& self = *state_;
    self.spectra.reset();
    self.summariser.reset();
    std::fill(self.sums.begin(), self.sums.end(), 0.0);
    self.end = self.samples = self.frames = self.summed = self.readings = 0;
    self.is_finished = false;
}

std::uint64_t audio_meter::start() const {
    return state_->start;
}

std::uint64_t audio_meter::end() const {
    return state_->end;
}

std::span<const float> audio_meter::levels() const {
    return state_->levels;
}

double audio_meter::peak_frequency() const {
    return state_->summary.peak_hz;
}

double audio_meter::peak_level() const {
    return state_->peak_level;
}

double audio_meter::centroid() const {
    return state_->summary.centroid_hz;
}

double audio_meter::flatness() const {
    return state_->summary.flatness;
}

double audio_meter::rolloff() const {
    return state_->summary.rolloff_hz;
}

double audio_meter::flux() const {
    return state_->summary.flux;
}

std::size_t audio_meter::channels() const {
    return state_->channels;
}

std::span<const double> audio_meter::frequencies() const {
    return state_->bands.frequencies();
}

std::string audio_meter::active_backend() const {
    return state_->spectra.active_backend();
}

std::optional<std::string> audio_meter::take_warning() {
    return state_->spectra.take_warning();
}

}  // namespace kfft
