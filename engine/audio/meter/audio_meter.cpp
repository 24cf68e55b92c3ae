#include <kfft/audio_meter.hpp>

#include "audio/meter/cliff_finder.hpp"
#include "audio/meter/energy_counter.hpp"
#include "audio/meter/extra_figures.hpp"
#include "audio/meter/frame_mean.hpp"
#include "audio/steps/band_map.hpp"
#include "audio/steps/unit_scale.hpp"
#include "common/windows.hpp"
#include "options/limits.hpp"

#include <kfft/option_info.hpp>

#include <algorithm>
#include <cmath>
#include <deque>
#include <utility>

namespace kfft {
namespace detail {
namespace {

/// The bins are weighted already.
band_map bands_of_weighted_bins(source_parts parts) {
    parts.weighting = {};
    const window_function window = parts.window.weights(parts.framing.window_size);
    return {parts, window.noise_bandwidth(parts.framing.fft_size)};
}

std::vector<std::size_t> bands_of_shortest_window(const source_parts& parts, std::size_t count) {
    const std::size_t shortest = parts.framing.window_size;
    const auto sizes =
        parts.transform == transform_kind::multi ? multi_window_sizes(parts) : std::vector(count, shortest);
    std::vector<std::size_t> bands;
    for (std::size_t band = 0; band < count; ++band)
        if (sizes[band] == shortest)
            bands.push_back(band);
    return bands;
}

}  // namespace
}  // namespace detail

struct audio_meter::state {
    [[nodiscard]] static std::unique_ptr<state> make(const option_set& options, const audio_format& format,
                                                     meter_timing timing, const warning_list& warnings) {
        return detail::with_memory("this meter", [&] {
            return std::make_unique<state>(detail::meter_parts(options, format, timing), warnings);
        });
    }

    state(detail::meter_parts chosen, const warning_list& warnings)
        : parts(std::move(chosen)), channels(parts.bins.chain.layout.channels), summariser(parts),
          intake(parts.banded.input, warnings,
                 {[this](const audio_block& block) { return analyse(block); }, [this] { end_analysis(); }}),
          sound(parts.banded.input, parts.padding, warnings), energy(parts.banded.input, parts.banded.weighting.curve),
          cliffs(parts.banded.input.stored, parts.interval / parts.banded.rate()), extras(parts, warnings),
          mean_power(parts.bins.chain.layout.frequencies.size()), levels(channels * parts.frequencies.size()) {
        means.emplace_back(parts.bins, sound, warnings);
        if (parts.bands)
            means.emplace_back(*parts.bands, sound, warnings);
        if (!parts.bands || parts.bands->source.omits_shortest) {
            map.emplace(detail::bands_of_weighted_bins(parts.banded));
            mapped.resize(map->size());
            bands_from_bins = detail::bands_of_shortest_window(parts.banded, map->size());
        }
        channel_power.resize(map ? map->input_size() : mean_power.size());
        list({});
    }

    void list(const detail::meter_findings& found) {
        detail::list_figures(found, figures);
        own_figures = figures.size();
        list_extras();
    }
    /// The list borrows their curves, so this follows every change of them.
    void list_extras() {
        figures.resize(own_figures);
        figures.insert(figures.end(), extras.figures().begin(), extras.figures().end());
    }

    [[nodiscard]] std::int64_t end_of(std::uint64_t reading) const {
        return std::llround(static_cast<double>(reading + 1) * parts.interval);
    }
    [[nodiscard]] bool is_stopped() {
        return std::ranges::any_of(means, [](detail::frame_mean& each) { return each.chain().progress().stopped(); });
    }
    [[nodiscard]] double decibels_of(double power) const {
        return power > 0 ? std::max(10 * std::log10(power) + parts.banded.weighting.calibration, -200.0) : -200;
    }

    // As push(), finish() and next(), for samples that have the rate of the analysis.
    std::size_t analyse(const audio_block& block);
    void end_analysis();
    bool advance();

    /// From this sample to the latest.
    void count_energy(std::int64_t first) {
        while (first < sound.length()) {
            const std::int64_t until = std::min(end_of(readings + powers.size()), sound.length());
            if (until == first)
                powers.push_back(energy.take());
            energy.push(sound, first, static_cast<std::size_t>(until - first));
            first = until;
        }
    }

    void take_spectrum(double length, detail::meter_findings& found) {
        const std::size_t size = mean_power.size();
        std::fill(mean_power.begin(), mean_power.end(), 0.0F);
        if (parts.bands)
            means.back().read(0, levels, length);
        const float per_channel = 1 / static_cast<float>(channels);
        for (std::size_t channel = 0; channel < channels; ++channel) {
            means.front().read(channel * size, std::span(channel_power).first(size), length);
            for (std::size_t bin = 0; bin < size; ++bin)
                mean_power[bin] += channel_power[bin] * per_channel;
            if (map)
                map->apply(channel_power.data(), mapped.data());
            for (const std::size_t band : bands_from_bins)
                levels[channel * mapped.size() + band] = mapped[band];
        }
        for (detail::frame_mean& each : means)
            each.clear();
        const detail::unit_scale scale(parts.scale);
        scale.from_power(levels);
        found.spectrum = summariser.summarise(mean_power, powers.front().squared_mean, length);
        found.peak_level = found.spectrum.peak_power;
        scale.from_power({&found.peak_level, 1});
    }

    void take_energy(double length, detail::meter_findings& found) {
        const double interval_power = powers.front().weighted;
        powers.erase(powers.begin());
        total.energy += interval_power * length / parts.banded.rate();
        total.seconds += length / parts.banded.rate();
        found.level = decibels_of(interval_power);
        found.leq = decibels_of(total.energy / total.seconds);
    }

    detail::meter_parts parts;
    std::size_t channels;
    detail::summariser summariser;
    detail::sample_intake intake;
    detail::padded_sound sound;
    /// That of the bins, and then that of the bands unless `map` forms them all from the bins.
    std::deque<detail::frame_mean> means;
    std::optional<detail::band_map> map;
    std::vector<float> mapped;
    std::vector<std::size_t> bands_from_bins;
    detail::energy_counter energy;
    /// It reads the samples as they are stored, since a resampler leaves a cliff of its own.
    detail::cliff_finder cliffs;
    detail::extra_figures extras;
    std::function<bool()> is_unwanted;

    detail::aligned_floats channel_power;
    std::vector<float> mean_power;
    /// Of the intervals whose samples have come, and which wait for their last frames.
    std::vector<detail::energy_counter::powers> powers;
    std::uint64_t readings = 0;
    /// How many more samples are taken before the readings must be collected.
    std::size_t room = detail::padded_sound::longest_push;
    struct {
        double energy = 0;
        double seconds = 0;
    } total;

    // The latest reading.
    std::int64_t start = 0;
    std::int64_t end = 0;
    std::vector<float> levels;
    std::vector<figure> figures;
    std::size_t own_figures = 0;
};

option_set options_for_measuring(option_set options) {
    if (!options.has_preset() && !options.is_set(opt::bands) && !options[opt::iq])
        options.suggest(opt::freq_scale, freq_scale::octave);
    return options.suggest(opt::interval, option_info(opt::interval).highest());
}

audio_meter::audio_meter(const option_set& options, const audio_format& format, meter_timing timing)
    : state_(state::make(options, format, timing, warnings())) {}
audio_meter::audio_meter(audio_meter&&) noexcept = default;
audio_meter& audio_meter::operator=(audio_meter&&) noexcept = default;
audio_meter::~audio_meter() = default;

bool audio_meter::adapt(const option_set& options, const audio_format& format) {
    state& self = *state_;
    const detail::meter_parts parts(options, format, self.parts.timing);
    if (parts.banded != self.parts.banded || !self.means.front().can_adapt(parts.bins) ||
        std::pair(parts.min_freq, parts.max_freq) != std::pair(self.parts.min_freq, self.parts.max_freq) ||
        parts.scale.unit != self.parts.scale.unit || parts.interval != self.parts.interval)
        return false;
    if (parts.bands)
        self.means.back().adapt(*parts.bands);
    self.means.front().adapt(parts.bins);
    self.parts.scale = parts.scale;
    self.extras.adapt(parts, self.readings);
    self.list_extras();
    return true;
}

void audio_meter::stop_when(std::function<bool()> is_unwanted) {
    state_->is_unwanted = std::move(is_unwanted);
    for (detail::frame_mean& each : state_->means)
        each.chain().progress().stop_when(state_->is_unwanted);
    state_->extras.stop_when(state_->is_unwanted);
}

void audio_meter::reconfigure(const option_set& options, const audio_format& format) {
    std::unique_ptr<state> next = state::make(options, format, state_->parts.timing, warnings());
    const detail::source_parts& before = state_->parts.banded;
    const detail::source_parts& after = next->parts.banded;
    if (before.weighting.curve == after.weighting.curve && before.input.gain == after.input.gain &&
        before.input.is_iq == after.input.is_iq)
        next->total = state_->total;
    if (before.input.stored.format == after.input.stored.format && !after.input.is_iq &&
        before.input.stored.only_channel == after.input.stored.only_channel) {
        state_->cliffs.resume();
        next->cliffs = std::move(state_->cliffs);
    }
    state_.swap(next);
    stop_when(std::move(next->is_unwanted));
}

std::size_t audio_meter::state::analyse(const audio_block& block) {
    const std::size_t taken = std::min(block.length, room);
    const std::int64_t first = sound.length();
    sound.push({block.planes, block.offset, taken});
    count_energy(first);
    room = parts.bands ? 0 : room - taken;
    return taken;
}

void audio_meter::state::end_analysis() {
    sound.finish();
    energy.finish();
    powers.push_back(energy.take());
}

bool audio_meter::state::advance() {
    const std::int64_t until = end_of(readings);
    // An interval that ends with the latest sample may prove to be the last.
    bool is_complete = sound.is_finished() ? end < sound.length() : until < sound.length();
    if (sound.is_finished() && !is_complete)
        return false;
    for (detail::frame_mean& each : means)
        is_complete &= each.gather(until);
    if (!is_complete || is_stopped()) {
        sound.drop_before(std::min(means.front().first_needed(), means.back().first_needed()));
        room = detail::padded_sound::longest_push;
        return false;
    }
    start = std::exchange(end, std::min(until, sound.length()));
    ++readings;
    detail::meter_findings found;
    take_spectrum(static_cast<double>(end - start), found);
    take_energy(static_cast<double>(end - start), found);
    const bool is_last = sound.is_finished() && end == sound.length();
    found.cutoff = cliffs.cutoff_at(is_last ? INFINITY : static_cast<double>(end) / parts.banded.rate());
    extras.next(is_last);
    list(found);
    means.front().chain().progress().pass(channels * mean_power.size());
    return true;
}

std::size_t audio_meter::push(const audio_block& block) {
    if (state_->is_stopped())
        return block.length;
    const std::size_t taken = state_->intake.push(block);
    if (!state_->parts.banded.input.is_iq)
        state_->cliffs.push({block.planes, block.offset, taken});
    state_->extras.push({block.planes, block.offset, taken});
    return taken;
}

void audio_meter::end_channel(unsigned channel) {
    state_->extras.end_channel(channel);
}

void audio_meter::finish() {
    state_->intake.finish();
    state_->cliffs.finish();
    state_->extras.finish();
}

bool audio_meter::next() {
    while (!state_->advance())
        if (state_->is_stopped() || !state_->intake.feed())
            return false;
    return true;
}

void audio_meter::resume() {
    state& self = *state_;
    for (detail::frame_mean& each : self.means)
        each.reset();
    self.intake.reset();
    self.sound.reset();
    self.energy.reset();
    self.cliffs.resume();
    self.extras.reset();
    self.list_extras();
    self.powers.clear();
    self.summariser.reset();
    self.end = 0;
    self.readings = 0;
    self.room = detail::padded_sound::longest_push;
}

void audio_meter::reset() {
    resume();
    state_->total = {};
    state_->cliffs.reset();
}

std::uint64_t audio_meter::start() const {
    return static_cast<std::uint64_t>(state_->start);
}

std::uint64_t audio_meter::end() const {
    return static_cast<std::uint64_t>(state_->end);
}

std::span<const float> audio_meter::levels() const {
    return state_->levels;
}

std::span<const figure> audio_meter::figures() const {
    return state_->figures;
}

double audio_meter::rate() const {
    return state_->parts.banded.rate();
}

std::size_t audio_meter::channels() const {
    return state_->channels;
}

std::span<const double> audio_meter::frequencies() const {
    return state_->parts.frequencies;
}

std::string audio_meter::active_backend() const {
    return state_->means.front().chain().active_backend();
}

}  // namespace kfft
