#pragma once

#include <kfft/options.hpp>

#include <cstddef>

namespace kfft {

enum class window_shape { hann, hamming, blackman, blackman_harris, flattop, kaiser, rectangular, povey };
enum class padding { zeros, reflect, none };
enum class channel_mode { average, separate, downmix };
enum class detrend { automatic, none, mean };
enum class normalization { amplitude, density, none };
enum class unit { db, magnitude, power, phase, complex };
enum class freq_scale { linear, log, mel, note, octave, chroma };
enum class mel_style { slaney, htk, kaldi };
enum class mel_norm { none, area };
enum class log_kind { db, log10, ln };
enum class resampler_style { soxr, ffmpeg, torchaudio };
enum class preset { none, whisper, whisper_128, kaldi, librosa, torchaudio };

/// What to compute. Each field is the option of the same name, with the same default. The other options are set by
/// name, in an option_set.
struct analysis_settings {
    std::size_t fft_size = 2048;
    std::size_t window_size = 0;
    std::size_t hop_size = 0;
    window_shape window = window_shape::hann;
    double kaiser_beta = 14;
    kfft::padding padding = padding::zeros;
    kfft::channel_mode channel_mode = channel_mode::average;
    kfft::detrend detrend = detrend::automatic;
    kfft::normalization normalization = normalization::amplitude;
    kfft::unit unit = unit::db;
    kfft::freq_scale freq_scale = freq_scale::linear;
    std::size_t bands = 0;
    double min_freq = 0;
    double max_freq = 0;
    double smoothing = 0;
    backend_kind backend = backend_kind::automatic;
    std::string device{};
    unsigned n_threads = 1;

    // The conventions in which the features of speech and sound models differ. Audio only.
    std::size_t frames_per_buffer = 1;
    unsigned input_rate = 0;
    double input_gain = 1;
    double pre_emphasis = 0;
    bool drop_last_frame = false;
    kfft::mel_style mel_style = mel_style::slaney;
    kfft::mel_norm mel_norm = mel_norm::none;
    kfft::log_kind log_kind = log_kind::db;
    double log_floor = 1e-20;
    double log_scale = 1;
    double log_offset = 0;
    double peak_clamp = 0;
    resampler_style resampler = resampler_style::soxr;

    friend bool operator==(const analysis_settings&, const analysis_settings&) = default;
};

/// The settings that reproduce another tool's features.
[[nodiscard]] KFFT_EXPORT analysis_settings settings_of(preset name);

}  // namespace kfft
