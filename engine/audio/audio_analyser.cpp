#include <kfft/audio_analyser.hpp>

#include "audio/band_map.hpp"
#include "audio/unit_scale.hpp"
#include "audio/window_stream.hpp"
#include "common/smoother.hpp"
#include "common/windows.hpp"
#include "fft/denormal_guard.hpp"
#include "fft/errors.hpp"
#include "fft/provider.hpp"
#include "options/resolve.hpp"

#include <algorithm>
#include <cmath>

namespace kfft {

struct audio_analyser::state {
    state(const analysis_settings& resolved, const audio_format& format)
        : state(resolved, format,
                detail::window_function(resolved.window, resolved.window_size, resolved.kaiser_beta)) {}

    state(const analysis_settings& resolved, const audio_format& format, const detail::window_function& window)
        : settings(resolved), stream(settings, format),
          bands(settings, format.rate, window.noise_bandwidth(settings.fft_size)), scale(settings),
          channels(detail::output_channels(settings, format)),
          channel_size(bands.size() * (settings.unit == unit::complex ? 2 : 1)),
          averages(channels != stream.channels()),
          smoothing(channels * channel_size, static_cast<double>(settings.hop_size) / format.rate, settings.smoothing),
          fused(scale.is_plain_decibels() && bands.is_identity() && !averages && settings.smoothing == 0),
          power(bands.input_size()), scratch(settings.unit == unit::phase ? 2 * bands.size() : bands.input_size()) {
        const detail::audio_gain gain(window, settings, format.rate);
        // The mean over channels becomes a sum when its divisor is in the weights.
        auto weights = window.scaled(gain.overall / std::sqrt(averages ? stream.channels() : 1));
        weights.insert(weights.begin(), stream.layout().offset, 0.0F);
        weights.resize(settings.fft_size);
        const auto backend = detail::open_provider(settings.backend, {settings.n_threads, settings.device});
        transform = backend->make_window_transform({weights, static_cast<float>(gain.edge)});
        backend_name = backend->description();
    }

    void write_phase(std::size_t channel, float* out) {
        transform->to_complex(stream.samples(channel), scratch.data());
        // Adding 0 turns -0 into 0, so that silence has a phase of 0.
        for (std::size_t bin = 0; bin < channel_size; ++bin)
            out[bin] = std::atan2(scratch[2 * bin + 1] + 0.0F, scratch[2 * bin] + 0.0F);
    }

    void write_power(std::size_t channel, float* out) {
        float* bins = bands.is_identity() ? out : power.data();
        transform->to_power(stream.samples(channel), bins);
        for (std::size_t other = 1; averages && other < stream.channels(); ++other) {
            transform->to_power(stream.samples(other), scratch.data());
            std::transform(bins, bins + settings.fft_size / 2 + 1, scratch.data(), bins, std::plus{});
        }
        if (bins != out)
            bands.apply(bins, out);
    }

    void write_frame(std::span<float> frame) {
        for (std::size_t channel = 0; channel < channels; ++channel) {
            float* out = frame.data() + channel * channel_size;
            if (fused)
                transform->to_decibels(stream.samples(channel), out);
            else if (settings.unit == unit::complex)
                transform->to_complex(stream.samples(channel), out);
            else if (settings.unit == unit::phase)
                write_phase(channel, out);
            else
                write_power(channel, out);
        }
        if (!fused) {
            smoothing.apply(frame);
            scale.from_power(frame);
        }
    }

    analysis_settings settings;
    detail::window_stream stream;
    detail::band_map bands;
    detail::unit_scale scale;
    std::size_t channels;
    std::size_t channel_size;
    bool averages;
    detail::smoother smoothing;
    /// Whether the transform's decibels are the output as they are.
    bool fused;
    detail::aligned_floats power;
    detail::aligned_floats scratch;
    std::unique_ptr<detail::window_transform> transform;
    std::string backend_name;
};

audio_analyser::audio_analyser(const analysis_settings& settings, const audio_format& format)
    : state_(std::make_unique<state>(detail::resolve(settings, format), format)) {}
audio_analyser::audio_analyser(audio_analyser&&) noexcept = default;
audio_analyser& audio_analyser::operator=(audio_analyser&&) noexcept = default;
audio_analyser::~audio_analyser() = default;

std::size_t audio_analyser::push(const audio_block& block) {
    return state_->stream.push(block);
}

void audio_analyser::finish() {
    state_->stream.finish();
}

bool audio_analyser::next(std::span<float> frame) {
    if (frame.size() < frame_size())
        throw detail::settings_error("a frame has " + std::to_string(frame_size()) +
                                     " values, but there is room for only " + std::to_string(frame.size()));
    if (!state_->stream.next())
        return false;
    const detail::denormal_guard guard;
    state_->write_frame(frame.first(frame_size()));
    return true;
}

void audio_analyser::reset() {
    state_->stream.reset();
    state_->smoothing.reset();
}

void audio_analyser::fill_with_silence(std::span<float> frames) const {
    std::fill(frames.begin(), frames.end(), 0.0F);
    state_->scale.from_power(frames);
}

void audio_analyser::clamp_under_peak(std::span<float> frames) const {
    state_->scale.clamp_under_peak(frames);
}

const analysis_settings& audio_analyser::settings() const {
    return state_->settings;
}

std::size_t audio_analyser::channels() const {
    return state_->channels;
}

std::span<const double> audio_analyser::frequencies() const {
    return state_->bands.frequencies();
}

std::size_t audio_analyser::frame_size() const {
    return state_->channels * state_->channel_size;
}

std::size_t audio_analyser::first_centre() const {
    return state_->stream.layout().first_centre;
}

std::size_t audio_analyser::lookahead() const {
    return state_->stream.layout().lookahead;
}

std::string audio_analyser::active_backend() const {
    return state_->backend_name;
}

std::optional<std::string> audio_analyser::take_warning() {
    return state_->stream.take_warning();
}

}  // namespace kfft
