#pragma once

#include <kfft/options.hpp>

#include <cstddef>

namespace kfft {

enum class window_shape { hann, hamming, blackman, blackman_harris, flattop, kaiser, rectangular };
enum class padding { zeros, reflect, none };
enum class channel_mode { average, separate, downmix };
enum class detrend { automatic, none, mean };
enum class normalization { amplitude, density, none };
enum class unit { db, magnitude, power, phase, complex };
enum class freq_scale { linear, log, mel, note };

/// What to compute. Each field is the element's property of the same name, with the same default.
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

    friend bool operator==(const analysis_settings&, const analysis_settings&) = default;
};

}  // namespace kfft
