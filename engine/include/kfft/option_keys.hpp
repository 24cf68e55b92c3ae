// A typed key for each option, with which the compiler checks its name and its value. The manual's option reference
// describes them.
#pragma once

#include <kfft/options.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace kfft {

// The choices of each option, in the order in which the reference lists them.
enum class window_shape { hann, hamming, blackman, blackman_harris, flattop, kaiser, rectangular, povey };
enum class detrend { automatic, none, mean };
enum class normalization { amplitude, density, none };
enum class unit { db, magnitude, power, phase, complex };
enum class channel_mode { average, separate, downmix };
enum class transform_kind { automatic, stft, multi, cqt };
enum class freq_scale { linear, log, mel, note, octave, chroma };
enum class mel_style { slaney, htk, kaldi };
enum class weighting_curve { none, a, c };
enum class padding { zeros, reflect, none, symmetric };
enum class frame_rule { standard, librosa, kaldi, hifigan };
enum class resampler_style { soxr, ffmpeg, torchaudio };
enum class emphasis_span { window, stream };
enum class mel_norm { none, area };
enum class band_sum { power, magnitude };
enum class log_kind { db, log10, ln };
enum class log_guard { max, add };
enum class energy_kind { none, raw, windowed };
enum class cepstral_style { kaldi, htk, librosa };
enum class band_norm { none, mean, mean_std };
enum class tensor_fill { silence, samples, constant };
enum class view_kind { spectrogram, overview, bars, line, average, transfer };
enum class time_labels { age, time };
enum class colormap { inferno, magma, viridis, cividis, turbo, gray };
enum class theme_kind { dark, light };
enum class figure_set { spectrum, tone, transfer };

/// Stands for its name wherever one is taken.
template <class Type>
struct option_key {
    const char* name;

    constexpr operator std::string_view() const { return name; }
};

namespace opt {

inline constexpr option_key<window_shape> window{"window"};
inline constexpr option_key<double> kaiser_beta{"kaiser-beta"};
inline constexpr option_key<kfft::detrend> detrend{"detrend"};
inline constexpr option_key<kfft::normalization> normalization{"normalization"};
inline constexpr option_key<kfft::unit> unit{"unit"};
inline constexpr option_key<double> smoothing{"smoothing"};

inline constexpr option_key<std::size_t> fft_size{"fft-size"};
inline constexpr option_key<std::size_t> window_size{"window-size"};
inline constexpr option_key<std::size_t> hop_size{"hop-size"};
inline constexpr option_key<double> overlap{"overlap"};
inline constexpr option_key<kfft::channel_mode> channel_mode{"channel-mode"};
inline constexpr option_key<transform_kind> transform{"transform"};
inline constexpr option_key<double> max_window{"max-window"};
inline constexpr option_key<kfft::freq_scale> freq_scale{"freq-scale"};
inline constexpr option_key<std::size_t> bands{"bands"};
inline constexpr option_key<unsigned> bands_per_octave{"bands-per-octave"};
inline constexpr option_key<double> tuning{"tuning"};
inline constexpr option_key<double> min_freq{"min-freq"};
inline constexpr option_key<double> max_freq{"max-freq"};
inline constexpr option_key<kfft::mel_style> mel_style{"mel-style"};
inline constexpr option_key<double> input_gain{"input-gain"};
inline constexpr option_key<weighting_curve> weighting{"weighting"};
inline constexpr option_key<double> tilt{"tilt"};
inline constexpr option_key<double> calibration{"calibration"};
inline constexpr option_key<bool> iq{"iq"};
inline constexpr option_key<double> center_freq{"center-freq"};

inline constexpr option_key<std::string> preset{"preset"};
inline constexpr option_key<kfft::padding> padding{"padding"};
inline constexpr option_key<frame_rule> framing{"framing"};
inline constexpr option_key<bool> symmetric_window{"symmetric-window"};
inline constexpr option_key<double> blackman_coefficient{"blackman-coefficient"};
inline constexpr option_key<std::size_t> frames_per_buffer{"frames-per-buffer"};
inline constexpr option_key<unsigned> input_rate{"input-rate"};
inline constexpr option_key<resampler_style> resampler{"resampler"};
inline constexpr option_key<unsigned> input_channel{"input-channel"};
inline constexpr option_key<double> pre_emphasis{"pre-emphasis"};
inline constexpr option_key<emphasis_span> pre_emphasis_span{"pre-emphasis-span"};
inline constexpr option_key<bool> drop_last_frame{"drop-last-frame"};
inline constexpr option_key<kfft::mel_norm> mel_norm{"mel-norm"};
inline constexpr option_key<kfft::band_sum> band_sum{"band-sum"};
inline constexpr option_key<double> root_guard{"root-guard"};
inline constexpr option_key<kfft::log_kind> log_kind{"log-kind"};
inline constexpr option_key<double> log_floor{"log-floor"};
inline constexpr option_key<kfft::log_guard> log_guard{"log-guard"};
inline constexpr option_key<double> log_scale{"log-scale"};
inline constexpr option_key<double> log_offset{"log-offset"};
inline constexpr option_key<double> peak_clamp{"peak-clamp"};
inline constexpr option_key<std::size_t> cepstra{"cepstra"};
inline constexpr option_key<double> lifter{"lifter"};
inline constexpr option_key<energy_kind> energy{"energy"};
inline constexpr option_key<double> energy_floor{"energy-floor"};
inline constexpr option_key<kfft::cepstral_style> cepstral_style{"cepstral-style"};
inline constexpr option_key<kfft::band_norm> band_norm{"band-norm"};
inline constexpr option_key<kfft::tensor_fill> tensor_fill{"tensor-fill"};

inline constexpr option_key<view_kind> view{"view"};
inline constexpr option_key<double> span{"span"};
inline constexpr option_key<time_labels> time_axis{"time-axis"};
inline constexpr option_key<bool> legend{"legend"};
inline constexpr option_key<std::string> title{"title"};
inline constexpr option_key<bool> caption{"caption"};
inline constexpr option_key<std::string> caption_prefix{"caption-prefix"};
inline constexpr option_key<std::string> signal_unit{"signal-unit"};
inline constexpr option_key<bool> auto_range{"auto-range"};
inline constexpr option_key<bool> reassign{"reassign"};
inline constexpr option_key<double> peak_hold{"peak-hold"};
inline constexpr option_key<double> fall_time{"fall-time"};

inline constexpr option_key<double> min_db{"min-db"};
inline constexpr option_key<double> max_db{"max-db"};
inline constexpr option_key<kfft::colormap> colormap{"colormap"};
inline constexpr option_key<std::string> colors{"colors"};
inline constexpr option_key<theme_kind> theme{"theme"};
inline constexpr option_key<bool> transparent{"transparent"};

inline constexpr option_key<std::uint64_t> interval{"interval"};
inline constexpr option_key<figure_set> figures{"figures"};
inline constexpr option_key<double> max_delay{"max-delay"};
inline constexpr option_key<bool> post_messages{"post-messages"};

inline constexpr option_key<std::string> response{"response"};
inline constexpr option_key<std::string> noise{"noise"};
inline constexpr option_key<bool> learn{"learn"};
inline constexpr option_key<double> reduction{"reduction"};
inline constexpr option_key<double> mix{"mix"};

inline constexpr option_key<unsigned> frames_in_flight{"frames-in-flight"};
inline constexpr option_key<backend_kind> backend{"backend"};
inline constexpr option_key<std::string> device{"device"};
inline constexpr option_key<unsigned> n_threads{"n-threads"};

}  // namespace opt
}  // namespace kfft
