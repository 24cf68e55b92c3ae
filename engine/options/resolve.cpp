#include "options/resolve.hpp"

#include "audio/framer.hpp"
#include "common/frequency_scale.hpp"
#include "fft/backends.hpp"
#include "fft/errors.hpp"
#include "options/limits.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace kfft::detail {
namespace {

template <class Number>
void require_range(const char* name, Number value, double low, Number high) {
    if (!(static_cast<double>(value) >= low && value <= high))
        throw settings_error(named(name, value) + " is outside the range from " + number_text(low) + " to " +
                             number_text(static_cast<double>(high)));
}

void require_shared_ranges(const analysis_settings& settings) {
    require_range("kaiser-beta", settings.kaiser_beta, 0, limits::kaiser_beta);
    require_range("smoothing", settings.smoothing, 0, limits::smoothing);
    require_range("n-threads", settings.n_threads, 0, limits::threads);
}

void require_audio_ranges(const analysis_settings& settings, const audio_format& format) {
    require_range("the sample rate", static_cast<double>(format.rate), 1, 2 * limits::frequency);
    require_range("the channel count", format.channels, 1, limits::channels);
    require_range("fft-size", settings.fft_size, 2, limits::fft_size);
    require_range("hop-size", settings.hop_size, 0, limits::hop_size);
    require_range("bands", settings.bands, 0, limits::bands);
    require_range("min-freq", settings.min_freq, 0, limits::frequency);
    require_range("max-freq", settings.max_freq, 0, limits::frequency);
    require_range("frames-per-buffer", settings.frames_per_buffer, 1, limits::frames_per_buffer);
    require_range("input-gain", settings.input_gain, 1 / limits::input_gain, limits::input_gain);
    require_range("pre-emphasis", settings.pre_emphasis, 0, 1.0);
    require_range("log-floor", settings.log_floor, limits::log_floor, 1 / limits::log_floor);
    require_range("log-scale", settings.log_scale, 1 / limits::log_factor, limits::log_factor);
    require_range("log-offset", settings.log_offset, -limits::log_factor, limits::log_factor);
    require_range("peak-clamp", settings.peak_clamp, 0, limits::log_factor);
    if (settings.window_size > settings.fft_size)
        throw settings_error(named("window-size", settings.window_size) + " is larger than " +
                             named("fft-size", settings.fft_size) + "; raise fft-size or set window-size=0");
    if (settings.input_rate != 0 && settings.input_rate != format.rate)
        throw settings_error("the audio has " + std::to_string(format.rate) + " samples a second, but " +
                             named("input-rate", settings.input_rate) +
                             " asks otherwise; resample it or set input-rate=0");
}

void resolve_frequencies(analysis_settings& settings, unsigned rate) {
    const bool is_note = settings.freq_scale == freq_scale::note;
    if (settings.min_freq == 0)
        settings.min_freq = is_note ? 27.5 : settings.freq_scale == freq_scale::log ? 20 : 0;
    if (settings.max_freq == 0)
        settings.max_freq = is_note ? 4186.01 : limits::frequency;
    settings.max_freq = std::min(settings.max_freq, rate / 2.0);

    const bool has_bands = settings.bands != 0 || settings.freq_scale != freq_scale::linear;
    const bool needs_width = has_bands && !is_note;
    if (settings.min_freq > settings.max_freq || (needs_width && settings.max_freq - settings.min_freq < 1e-3))
        throw settings_error(named("min-freq", settings.min_freq) + " is not below " +
                             named("max-freq", settings.max_freq) +
                             ", which is at most half the sample rate; lower min-freq");

    if (is_note) {
        const auto note_at = [](double hz) { return std::round(frequency_scale{freq_scale::note}.position_of(hz)); };
        settings.bands = static_cast<std::size_t>(note_at(settings.max_freq) - note_at(settings.min_freq)) + 1;
    } else if (has_bands && settings.bands == 0) {
        settings.bands = 128;
    }
}

}  // namespace

double working_memory(const analysis_settings& resolved, const audio_format& format) {
    const auto size = static_cast<double>(resolved.fft_size);
    const double inputs = resolved.channel_mode == channel_mode::downmix ? 1 : format.channels;
    const double outputs = output_channels(resolved, format);
    const double kept = (resolved.max_freq - resolved.min_freq) / format.rate * size + 1;
    const double bins = resolved.bands != 0 ? static_cast<double>(resolved.bands) : kept;
    const double frame = outputs * bins * (resolved.unit == unit::complex ? 2 : 1);
    const double floats = inputs * static_cast<double>(framer::capacity_for(framing(resolved))) +
                          frame * (static_cast<double>(resolved.frames_per_buffer) + (resolved.smoothing > 0 ? 2 : 0));
    return floats * sizeof(float) + size * transform_bytes;
}

analysis_settings resolve(analysis_settings settings, const audio_format& format) {
    require_shared_ranges(settings);
    require_audio_ranges(settings, format);
    if (settings.window_size == 0)
        settings.window_size = settings.fft_size;
    if (settings.hop_size == 0)
        settings.hop_size = std::max<std::size_t>(1, settings.window_size / 4);
    if (settings.detrend == detrend::automatic)
        settings.detrend = detrend::none;
    if (settings.unit == unit::phase || settings.unit == unit::complex) {
        if (settings.channel_mode == channel_mode::average)
            settings.channel_mode = channel_mode::separate;
        settings.freq_scale = freq_scale::linear;
        settings.bands = 0;
        settings.min_freq = settings.max_freq = settings.smoothing = 0;
    }
    resolve_frequencies(settings, format.rate);
    require_memory(working_memory(settings, format),
                   size_text(settings, format) + " and " + named("frames-per-buffer", settings.frames_per_buffer) +
                       (settings.drop_last_frame
                            ? ", holding back " + named("hop-size", settings.hop_size) + " for drop-last-frame,"
                            : ""));
    return settings;
}

analysis_settings resolve(analysis_settings settings, const video_format& format) {
    require_shared_ranges(settings);
    require_size(format.width, format.height, "frame");
    require_frame_memory(settings, format, 0, "");
    if (settings.detrend == detrend::automatic)
        settings.detrend = detrend::mean;
    return settings;
}

void require_frame_memory(const analysis_settings& settings, const video_format& format, double further_bytes,
                          const std::string& further_cause) {
    // Per pixel of the frame: the rows' half plane, the whole transform's for phase, and power. A device also holds the
    // samples and the stored pixels, and its memory may be the host's.
    const bool on_device = row_of(settings.backend).is_device;
    const bool has_power = settings.smoothing > 0 || (settings.unit != unit::phase && settings.unit != unit::complex);
    const unsigned pixel_bytes = 4 + (settings.unit == unit::phase ? 4 : 0) + (has_power ? 2 : 0) +
                                 (on_device ? 4 + format.components[0].step : 0);
    require_memory(static_cast<double>(format.width * format.height) * pixel_bytes + further_bytes,
                   further_cause + size_text("frame", format.width, format.height) +
                       (settings.smoothing > 0 ? " with smoothing" : "") + (on_device ? " on a device backend" : ""));
}

std::string size_text(const analysis_settings& settings, const audio_format& format) {
    return named("fft-size", settings.fft_size) + " with " + std::to_string(format.channels) + " channels";
}

}  // namespace kfft::detail
