#include <kfft/audio_inverse.hpp>

#include "audio/stft/audio_gain.hpp"
#include "audio/stft/framer.hpp"
#include "audio/stft/inverse_transform.hpp"
#include "fft/cpu/instruction_set.hpp"
#include "options/limits.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace kfft {
namespace detail {
namespace {

/// Under this sum of squared weights, a float transform's rounding error is about as large as the sample.
constexpr double least_audio_weight = 1e-12;
/// Where the length is a guess, the sound ends before rounding errors can be heard.
constexpr double least_guessed_weight = 1e-6;

void require_weight_everywhere(const std::vector<double>& window, const framing& layout, bool padded) {
    const std::string hop = "hop-size (" + std::to_string(layout.hop_size) + ")";
    const std::string way_out = "; lower hop-size to " + std::to_string(std::max<std::size_t>(1, window.size() / 4));
    if (layout.hop_size > window.size())
        throw settings_error(hop + " is larger than the window, so the samples between windows have no weight" +
                             way_out);

    // What a sample of the last window gets from that and all windows before. The last hop is the steady state.
    std::vector<double> total(window.size());
    for (std::size_t i = 0; i < window.size(); ++i)
        total[i] = window[i] * window[i] + (i >= layout.hop_size ? total[i - layout.hop_size] : 0);
    const auto has_hole_from = [&](std::size_t first) {
        return *std::min_element(total.begin() + std::ptrdiff_t(first), total.end()) < least_audio_weight;
    };
    if (has_hole_from(std::min(padded ? layout.lead : window.size(), window.size() - layout.hop_size)))
        throw settings_error("with this window, " + hop + " leaves samples with no weight" + way_out);
    if (!padded && has_hole_from(0))
        throw settings_error(
            "with this window, padding=none leaves the first samples with no weight; set padding=zeros");
}

/// The analysis that is to be undone, without what leaves no trace in its frames or cannot be restored from them.
source_parts analysis_of(const option_set& options, double rate, unsigned channels) {
    if (options[opt::transform] == transform_kind::cqt)
        throw settings_error("transform=cqt cannot be undone; set transform=stft");
    source_parts parts(option_set(options).unset(opt::input_channel).set(opt::input_rate, 0), {rate, channels},
                       source_request(options, {.has_phases = true}));
    if (parts.input.pre_emphasis != 0)
        throw settings_error("pre-emphasis cannot be undone; set pre-emphasis=0");
    if (parts.framing.rule != frame_rule::standard)
        throw settings_error("framing=" + options.text(opt::framing) + " cannot be undone; set framing=default");
    parts.input.channels = channel_mode::separate;
    parts.input.removes_mean = parts.framing.drops_last = false;
    return parts;
}

}  // namespace
}  // namespace detail

struct audio_inverse::state {
    state(const detail::source_parts& analysis, detail::backend_part chosen_backend, const warning_list& warnings)
        : parts(analysis), backend(std::move(chosen_backend)), layout(parts.framing), channels(parts.input.kept()),
          is_padded(parts.framing.edges != padding::none), position(layout.lead) {
        // Each channel has its sums, and its share of a frame that arrives in pieces.
        const std::size_t size = parts.framing.fft_size;
        const std::size_t channel_bytes = layout.window_size * sizeof(double) + size * sizeof(float);
        detail::require_memory(double(channel_bytes * (channels + 2)) + double(size) * detail::transform_bytes,
                               parts.size_text());
        detail::window_function shape = parts.window.weights(layout.window_size);
        detail::require_weight_everywhere(shape.weights, layout, is_padded);
        const detail::audio_gain gain(shape, parts.normalization, parts.input);
        // But for a power of two, these are the analysis's own weights, whose rounding then cancels.
        int exponent = 0;
        const double mantissa = std::frexp(gain.overall, &exponent);
        window = shape.scaled(mantissa);
        full_weight = mantissa * mantissa;
        transform.emplace(size, std::ldexp(1.0, -exponent), 1 / gain.edge, backend, warnings);
        sums.resize((channels + 1) * window.size());
        gains.resize(window.size());
        values.resize(size);
    }

    [[nodiscard]] std::span<double> row(std::size_t index) {
        return std::span(sums).subspan(index * window.size(), window.size());
    }

    void slide_and_add(std::size_t index, const float* added) {
        kernels.slide_and_add(row(index).data(), window.size(), layout.hop_size, window.data(), added);
    }

    template <class Values>
    void overlap_frame(Values values_of_channel) {
        for (std::size_t channel = 0; channel < channels; ++channel)
            slide_and_add(channel, values_of_channel(channel) + layout.offset);
        ready = ++frames * layout.hop_size;
        add_weights();
    }

    void overlap_next_frame() {
        overlap_frame([this](std::size_t) { return &values[used_rows++ * parts.framing.fft_size]; });
        if (is_finished && used_rows == rows)
            end_stream();
    }

    void end_stream();
    /// Takes no further frame in.
    std::size_t read_ready(std::span<float> samples, const warning_list& warnings);

    /// The squared weights stop changing once the first window has slid out.
    void add_weights() {
        if ((frames - 1) * layout.hop_size >= window.size())
            return;
        slide_and_add(channels, window.data());
        set_gains(layout.hop_size);
    }

    void set_gains(std::size_t count) {
        std::ranges::transform(row(channels).first(count), gains.begin(), [this](double weight) {
            return weight >= detail::least_audio_weight * full_weight ? 1 / weight : 0;
        });
        covered = static_cast<std::size_t>(std::find(gains.begin(), gains.begin() + std::ptrdiff_t(count), 0.0) -
                                           gains.begin());
    }

    [[nodiscard]] std::uint64_t unread() const {
        const std::uint64_t until = std::min(ready, end.value_or(ready));
        return until - std::min(until, position);
    }

    const simd::float_kernels& kernels = detail::cpu::host_kernels(backend_kind::automatic);
    detail::source_parts parts;
    detail::backend_part backend;
    detail::framing layout;
    std::size_t channels;
    bool is_padded;
    std::vector<float> window;
    /// Those weights are scaled, and this is the square of the factor.
    double full_weight = 1;
    std::optional<detail::inverse_transform> transform;
    /// A row for each channel and one for the squared weights, over the span of the latest window. Floats would fall
    /// short of -120 dB where thousands of windows overlap.
    std::vector<double, aligned_allocator<double>> sums;
    /// The inverse of each sum of squared weights, or 0 if that is too small. The first `covered` are not 0.
    std::vector<double> gains;
    std::size_t covered = 0;
    /// The values of the latest frames, with a row for each channel. Those past `used_rows` wait to be added to the
    /// sums.
    detail::aligned_floats values;
    std::size_t rows = 0;
    std::size_t used_rows = 0;
    /// How many frames are in the sums.
    std::uint64_t frames = 0;
    // Positions count from the start of the padding before the stream.
    std::uint64_t position;
    std::uint64_t ready = 0;
    std::optional<std::uint64_t> end;
    bool is_finished = false;
};

audio_inverse::audio_inverse(const option_set& options, double rate, unsigned channels)
    : state_(detail::with_memory("this inverse", [&] {
          return std::make_unique<state>(detail::analysis_of(options, rate, channels),
                                         detail::backend_part::of(options), warnings());
      })) {}
audio_inverse::audio_inverse(audio_inverse&&) noexcept = default;
audio_inverse& audio_inverse::operator=(audio_inverse&&) noexcept = default;
audio_inverse::~audio_inverse() = default;

bool audio_inverse::adapt(const option_set& options, double rate, unsigned channels) {
    if (detail::analysis_of(options, rate, channels) != state_->parts)
        return false;
    if (const auto backend = detail::backend_part::of(options); backend != state_->backend) {
        state_->transform->use_backend(backend);
        state_->backend = backend;
    }
    return true;
}

void audio_inverse::add(std::span<const std::byte> frames) {
    state& self = *state_;
    const std::size_t frame_bytes = frame_size() * sizeof(float);
    if (frames.empty() || frames.size() % frame_bytes != 0)
        throw data_error("a frame has " + std::to_string(frame_bytes) + " bytes, but " + std::to_string(frames.size()) +
                         " were given");
    if (self.is_finished || self.unread() != 0 || self.used_rows != self.rows)
        throw settings_error(self.is_finished ? "a frame was added after finish(); call reset() first"
                                              : "samples are still waiting; call read() until it returns 0");
    const std::size_t rows = frames.size() / frame_bytes * self.channels;
    // Where the channels of one frame would not share a call anyway, they need not be held together.
    if (rows == self.channels && self.transform->best_count() == 1)
        return self.overlap_frame([&](std::size_t channel) {
            self.transform->run(&frames[channel * self.transform->stored_size()], 1, self.values.data());
            return self.values.data();
        });
    if (const std::size_t size = rows * self.parts.framing.fft_size; size > self.values.size())
        detail::with_memory("this many frames", [&] { self.values.resize(size); });
    self.transform->run(frames.data(), rows, self.values.data());
    self.rows = rows;
    self.used_rows = 0;
    self.overlap_next_frame();
}

void audio_inverse::set_length(std::uint64_t samples) {
    state_->end = samples + state_->layout.lead;
}

void audio_inverse::state::end_stream() {
    set_gains(window.size());
    const std::uint64_t base = (frames - 1) * layout.hop_size;
    const std::uint64_t next_centre = ready + layout.lead;
    if (!is_padded) {
        ready = base + window.size();
    } else if (end) {
        // drop-last-frame takes one frame away, so a stream can be a hop longer than its frames suggest.
        ready = next_centre + layout.hop_size;
    } else {
        ready = std::min(next_centre, base + window.size());
        const auto weights = row(channels);
        while (ready > position && weights[ready - 1 - base] < detail::least_guessed_weight * full_weight)
            --ready;
    }
}

std::size_t audio_inverse::state::read_ready(std::span<float> samples, const warning_list& warnings) {
    const std::size_t count = std::min<std::uint64_t>(unread(), samples.size() / channels);
    const std::uint64_t first = position - (frames - 1) * layout.hop_size;
    // Past the last window there is only silence.
    const std::size_t held =
        std::min<std::uint64_t>(count, window.size() - std::min<std::uint64_t>(first, window.size()));
    if (held != 0)
        detail::vectorised([&] {
            const double* factors = &gains[first];
            const auto sample = [factors, totals = &sums[first], size = window.size()](std::size_t i,
                                                                                       std::size_t channel) {
                return static_cast<float>(totals[channel * size + i] * factors[i]);
            };
            const auto interleave = [&](auto width) {
                for (std::size_t i = 0; i < held; ++i)
                    for (std::size_t channel = 0; channel < width; ++channel)
                        samples[i * width + channel] = sample(i, channel);
            };
            if (channels == 1)
                interleave(std::integral_constant<std::size_t, 1>{});
            else if (channels == 2)
                interleave(std::integral_constant<std::size_t, 2>{});
            else
                interleave(channels);
        });
    std::ranges::fill(samples.subspan(held * channels, (count - held) * channels), 0.0F);
    if (count != 0 && first + count > covered &&
        (held != count || std::ranges::count(std::span(gains).subspan(first, held), 0.0) != 0))
        warnings.add_once("the last samples have no weight in the last window and became silence; lower hop-size");
    position += count;
    return count;
}

void audio_inverse::finish() {
    state& self = *state_;
    if (!std::exchange(self.is_finished, true) && self.frames != 0 && self.used_rows == self.rows)
        self.end_stream();
}

std::size_t audio_inverse::read(std::span<float> samples) {
    state& self = *state_;
    std::size_t count = self.read_ready(samples, warnings());
    while (self.unread() == 0 && self.used_rows != self.rows) {
        self.overlap_next_frame();
        count += self.read_ready(samples.subspan(count * self.channels), warnings());
    }
    return count;
}

void audio_inverse::reset() {
    state& self = *state_;
    if (std::exchange(self.frames, 0) != 0)
        std::fill(self.sums.begin(), self.sums.end(), 0.0);
    self.position = self.layout.lead;
    self.ready = 0;
    self.end.reset();
    self.rows = self.used_rows = 0;
    self.is_finished = false;
}

std::size_t audio_inverse::frame_size() const {
    return state_->channels * state_->transform->stored_size() / sizeof(float);
}

std::size_t audio_inverse::best_count() const {
    return std::max<std::size_t>(1, state_->transform->best_count() / state_->channels);
}

std::uint64_t audio_inverse::frame_count() const {
    return state_->frames + (state_->rows - state_->used_rows) / state_->channels;
}

std::uint64_t audio_inverse::centre_of(std::uint64_t frame) const {
    return state_->layout.centre_of(frame);
}

std::size_t audio_inverse::latency() const {
    return state_->layout.lead + state_->layout.first_centre;
}

std::string audio_inverse::active_backend() const {
    return state_->transform->active_backend();
}

}  // namespace kfft
