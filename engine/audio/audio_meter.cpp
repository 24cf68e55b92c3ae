#include <kfft/audio_meter.hpp>

#include "audio/band_map.hpp"
#include "audio/energy_counter.hpp"
#include "audio/samples/sample_intake.hpp"
#include "audio/spectra.hpp"
#include "audio/spectrum_summary.hpp"
#include "common/windows.hpp"
#include "options/limits.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <utility>

namespace kfft {
namespace detail {
namespace {

constexpr source_use metering{.ends_together = true, .skips_nothing = true};

/// In samples, at least 1, and not always whole.
double interval_of(const option_set& options, unsigned rate) {
    return std::max(1.0, option<double>(options, "interval") * rate / 1e9);
}

/// A meter's frames are centred in its intervals, whatever a preset says of the framing.
option_set with_own_framing(option_set options, unsigned rate) {
    if (option<std::size_t>(options, "hop-size") == 0)
        options.set("hop-size",
                    std::min(double(framing_part::of(options).hop_size), std::floor(interval_of(options, rate))));
    return options.set("padding", "zeros").set("framing", "default").set("drop-last-frame", false);
}

struct meter_parts {
    meter_parts(const option_set& asked, const audio_format& format)
        : options(with_own_framing(asked, analysed_rate(asked, format))),
          bins(options, source_parts(options, format, std::nullopt, metering), {unit::power}),
          banded(options, format, band_part::asked_by(options), metering), scale(scale_part::of(options)),
          interval(interval_of(options, banded.rate())) {
        if (scale.has_phases())
            throw settings_error("a meter averages power, so unit must be db, magnitude or power");
        if (banded.kind != source_kind::stft || banded.bands.scale.kind == freq_scale::chroma)
            bands.emplace(options, banded, scale_part{unit::power});
        frequencies = bands ? bands->layout.frequencies : centres_of(banded);
        // Beside a frame there are its sums in double, a channel's power, and the levels here and in a message.
        require_memory(bins.memory(6) + (bands ? bands->memory(6) : 0), banded.size_text());
    }

    option_set options;
    /// The summary needs every bin. Where it can, a meter averages only those, and forms its bands for each reading.
    spectra_parts bins;
    std::optional<spectra_parts> bands;
    source_parts banded;
    scale_part scale;
    double interval;
    std::vector<double> frequencies;
};

/// The mean of a source's frames.
struct frame_mean {
    explicit frame_mean(const spectra_parts& parts) : spectra(parts), frame(parts.frame_size()), sums(frame.size()) {}

    bool add_next() {
        if (spectra.next(frame) == 0)
            return false;
        vectorised([this] { std::transform(sums.begin(), sums.end(), frame.begin(), sums.begin(), std::plus{}); });
        ++summed;
        return true;
    }

    /// An interval that is shorter than the hop may hold no centre, and then shows the frame before.
    void read(std::size_t first, std::span<float> out) const {
        if (summed == 0) {
            std::copy_n(&frame[first], out.size(), out.begin());
            return;
        }
        const double share = 1 / static_cast<double>(summed);
        for (std::size_t i = 0; i < out.size(); ++i)
            out[i] = static_cast<float>(sums[first + i] * share);
    }

    void clear() {
        std::fill(sums.begin(), sums.end(), 0.0);
        summed = 0;
    }

    audio_spectra spectra;
    std::vector<float> frame;
    std::vector<double> sums;
    std::uint64_t summed = 0;
};

/// The bins are weighted already.
band_map bands_of_weighted_bins(source_parts parts) {
    parts.weighting = {};
    const window_function window = parts.window.weights(parts.framing.window_size);
    return {parts, window.noise_bandwidth(parts.framing.fft_size)};
}

}  // namespace
}  // namespace detail

struct audio_meter::state {
    explicit state(detail::meter_parts chosen)
        : parts(std::move(chosen)), channels(parts.bins.layout.channels),
          intake(parts.banded.input,
                 {[this](const audio_block& block) { return analyse(block); }, [this] { end_analysis(); }}),
          bins(parts.bins), energy(parts.banded.input, parts.banded.weighting.curve), summariser(parts.banded),
          mean_power(parts.bins.layout.frequencies.size()), levels(channels * parts.frequencies.size()) {
        if (parts.bands)
            bands.emplace(*parts.bands);
        else
            map.emplace(detail::bands_of_weighted_bins(parts.banded));
        channel_power.resize(map ? map->input_size() : mean_power.size());
    }

    [[nodiscard]] std::uint64_t end_of(std::uint64_t reading) const {
        return static_cast<std::uint64_t>(std::llround(static_cast<double>(reading + 1) * parts.interval));
    }
    [[nodiscard]] bool is_stopped() {
        return bins.spectra.progress().stopped() || (bands && bands->spectra.progress().stopped());
    }
    [[nodiscard]] double decibels_of(double power) const {
        return power > 0 ? std::max(10 * std::log10(power) + parts.banded.weighting.calibration, -200.0) : -200;
    }

    // As push(), finish() and next(), for samples that have the rate of the analysis.
    std::size_t analyse(const audio_block& block);
    void end_analysis();
    bool advance();

    void count_energy(audio_block block) {
        while (block.length != 0) {
            const std::uint64_t until = end_of(readings + energies.size());
            if (samples == until) {
                energies.push_back(energy.take());
                continue;
            }
            const std::size_t length = std::min<std::uint64_t>(block.length, until - samples);
            energy.push({block.planes, block.offset, length});
            block.offset += length;
            block.length -= length;
            samples += length;
        }
    }

    void take_spectrum() {
        const std::size_t size = mean_power.size();
        std::fill(mean_power.begin(), mean_power.end(), 0.0F);
        const float per_channel = 1 / static_cast<float>(channels);
        for (std::size_t channel = 0; channel < channels; ++channel) {
            bins.read(channel * size, std::span(channel_power).first(size));
            for (std::size_t bin = 0; bin < size; ++bin)
                mean_power[bin] += channel_power[bin] * per_channel;
            if (map)
                map->apply(channel_power.data(), &levels[channel * map->size()]);
        }
        bins.clear();
        if (bands) {
            bands->read(0, levels);
            bands->clear();
        }
        const detail::unit_scale scale(parts.scale);
        scale.from_power(levels);
        summary = summariser.summarise(mean_power);
        peak_level = summary.peak_power;
        scale.from_power({&peak_level, 1});
    }

    void take_energy() {
        const auto length = static_cast<double>(end - start);
        interval_power = energies.front() / length;
        energies.pop_front();
        total.energy += interval_power * length / parts.banded.rate();
        total.seconds += length / parts.banded.rate();
    }

    detail::meter_parts parts;
    std::size_t channels;
    detail::sample_intake intake;
    detail::frame_mean bins;
    /// One of the two. With the same frames as the bins' and ready at the same samples, `bands` keeps step with them.
    std::optional<detail::frame_mean> bands;
    std::optional<detail::band_map> map;
    detail::energy_counter energy;
    detail::summariser summariser;
    std::function<bool()> is_unwanted;

    detail::aligned_floats channel_power;
    std::vector<float> mean_power;
    /// Of the intervals whose samples have come, and which wait for their last frames.
    std::deque<double> energies;
    std::uint64_t samples = 0;
    std::uint64_t frames = 0;
    std::uint64_t readings = 0;
    bool is_finished = false;
    bool has_unread_samples = false;
    struct {
        double energy = 0;
        double seconds = 0;
    } total;

    // The latest reading.
    std::uint64_t start = 0;
    std::uint64_t end = 0;
    std::vector<float> levels;
    detail::spectrum_summary summary;
    float peak_level = 0;
    double interval_power = 0;
};

audio_meter::audio_meter(const option_set& options, const audio_format& format)
    : state_(detail::with_memory("this meter",
                                 [&] { return std::make_unique<state>(detail::meter_parts(options, format)); })) {}
audio_meter::audio_meter(audio_meter&&) noexcept = default;
audio_meter& audio_meter::operator=(audio_meter&&) noexcept = default;
audio_meter::~audio_meter() = default;

bool audio_meter::adapt(const option_set& options, const audio_format& format) {
    state& self = *state_;
    const detail::meter_parts parts(options, format);
    if (!self.bins.spectra.can_adapt(parts.bins) || parts.banded != self.parts.banded ||
        parts.scale != self.parts.scale || parts.interval != self.parts.interval)
        return false;
    if (self.bands && parts.bands)
        self.bands->spectra.adapt(*parts.bands);
    self.bins.spectra.adapt(parts.bins);
    return true;
}

void audio_meter::stop_when(std::function<bool()> is_unwanted) {
    state_->is_unwanted = std::move(is_unwanted);
    state_->bins.spectra.progress().stop_when(state_->is_unwanted);
    if (state_->bands)
        state_->bands->spectra.progress().stop_when(state_->is_unwanted);
}

void audio_meter::reconfigure(const option_set& options, const audio_format& format) {
    audio_meter next(options, format);
    next.stop_when(state_->is_unwanted);
    const detail::source_parts& before = state_->parts.banded;
    const detail::source_parts& after = next.state_->parts.banded;
    if (before.weighting.curve == after.weighting.curve && before.input.gain == after.input.gain)
        next.state_->total = state_->total;
    *this = std::move(next);
}

std::size_t audio_meter::state::analyse(const audio_block& block) {
    // Two sources must take the same samples, so both have to be empty first.
    if (bands && std::exchange(has_unread_samples, true))
        return 0;
    // Any source whose frames have been taken has room for this many, though perhaps in two steps.
    constexpr std::size_t sure_room = 2048;
    audio_block part = block;
    part.length =
        bins.spectra.push({block.planes, block.offset, bands ? std::min(block.length, sure_room) : block.length});
    for (audio_block rest = part; bands && rest.length != 0;) {
        const std::size_t taken = bands->spectra.push(rest);
        if (taken == 0)
            throw detail::settings_error("readings are still waiting; call next() until it returns false");
        rest.offset += taken;
        rest.length -= taken;
    }
    count_energy(part);
    return part.length;
}

void audio_meter::state::end_analysis() {
    is_finished = true;
    bins.spectra.finish();
    if (bands)
        bands->spectra.finish();
    energy.finish();
    energies.push_back(energy.take());
}

bool audio_meter::state::advance() {
    const std::uint64_t until = end_of(readings);
    const auto has_all_frames = [&] { return parts.bins.layout.timing.centre_of(frames) >= until; };
    // The last interval also takes a frame that is centred on the stream's very end.
    const bool may_be_last = until >= samples;
    while ((!has_all_frames() || (may_be_last && is_finished)) && bins.add_next()) {
        if (bands)
            bands->add_next();
        ++frames;
    }
    const bool is_complete = is_finished ? end < samples : !may_be_last && has_all_frames();
    if (!is_complete || is_stopped()) {
        has_unread_samples = false;
        return false;
    }
    start = std::exchange(end, std::min(until, samples));
    ++readings;
    take_spectrum();
    take_energy();
    bins.spectra.progress().pass(bins.sums.size());
    return true;
}

std::size_t audio_meter::push(const audio_block& block) {
    return state_->is_stopped() ? block.length : state_->intake.push(block);
}

void audio_meter::finish() {
    state_->intake.finish();
}

bool audio_meter::next() {
    while (!state_->advance())
        if (state_->is_stopped() || !state_->intake.feed())
            return false;
    return true;
}

void audio_meter::resume() {
    state& self = *state_;
    for (detail::frame_mean* each : {&self.bins, self.bands ? &*self.bands : nullptr})
        if (each != nullptr) {
            each->spectra.reset();
            each->clear();
        }
    self.intake.reset();
    self.energy.reset();
    self.energies.clear();
    self.summariser.reset();
    self.end = self.samples = self.frames = self.readings = 0;
    self.is_finished = self.has_unread_samples = false;
}

void audio_meter::reset() {
    resume();
    state_->total = {};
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

double audio_meter::level() const {
    return state_->decibels_of(state_->interval_power);
}

double audio_meter::leq() const {
    return state_->decibels_of(state_->total.energy / state_->total.seconds);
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

unsigned audio_meter::rate() const {
    return state_->parts.banded.rate();
}

std::size_t audio_meter::channels() const {
    return state_->channels;
}

std::span<const double> audio_meter::frequencies() const {
    return state_->parts.frequencies;
}

std::string audio_meter::active_backend() const {
    return state_->bins.spectra.active_backend();
}

std::optional<std::string> audio_meter::take_warning() {
    if (std::optional<std::string> warning = state_->intake.take_warning())
        return warning;
    return state_->bins.spectra.take_warning();
}

}  // namespace kfft
