// The distortion and noise of a tone, from one spectrum. All is in double precision, since a transform in floats would
// lose 10 dB of a 24-bit converter's range.
#pragma once

#include "common/float_lanes.hpp"
#include "fft/provider.hpp"
#include "options/audio_parts.hpp"

#include <array>
#include <cmath>
#include <span>
#include <vector>

namespace kfft::detail {

/// All that decides the figures of a tone.
struct KFFT_EXPORT tone_part {
    /// The samples are read at their own rate, since a resampler would add errors of its own.
    channel_part input;
    double gain = 1;
    weighting_part weighting{};
    double min_freq = 0;
    double max_freq = 0;

    /// Throws kfft::error for options that cannot work.
    [[nodiscard]] static tone_part of(const option_set& options, const audio_format& format);
    /// The samples in a window, unless the tone is shorter.
    [[nodiscard]] std::size_t window_size() const;
    /// The bytes that a tone_finder takes at most.
    [[nodiscard]] double memory() const;
    friend bool operator==(const tone_part&, const tone_part&) = default;
};

/// In dB unless a name says otherwise. What cannot be had is NaN.
struct tone_figures {
    double hertz = NAN;
    double level = NAN;
    /// From the second on, against the tone.
    std::array<double, 5> harmonics{NAN, NAN, NAN, NAN, NAN};
    double thd = NAN;
    double thd_n = NAN;
    double snr = NAN;
    double sfdr = NAN;
    double enob = NAN;

    [[nodiscard]] bool has_tone() const { return !std::isnan(hertz); }
};

/// The bins of a sine add up to its power, which is 1 at full scale.
struct tone_spectrum {
    /// A tone lies within this many bins of its centre.
    static constexpr std::size_t lobe = 13;

    std::vector<double> power{};
    /// In Hz.
    double bin_width = 1;
    /// The window's, in bins.
    double noise_bandwidth = 1;
    tone_figures figures{};
    /// Of all the bins between min-freq and max-freq.
    double band_power = 0;

    /// Works those two out from the power. There are no figures unless one tone dominates.
    void evaluate(const tone_part& part);
};

/// Makes such spectra from windows of one length. One thread at a time.
class tone_transform {
public:
    tone_transform(const tone_part& part, std::size_t size);

    /// The mean power of some channels, each read from its sample `first` on, with its figures.
    void run(std::span<const std::vector<double>> channels, std::size_t first, tone_spectrum& out);

private:
    template <class Value>
    using aligned = std::vector<Value, aligned_allocator<Value>>;

    tone_part part_;
    window_function window_;
    /// Of each bin's power. Empty if they are all 1.
    std::vector<double> weights_;
    aligned<double> weighted_;
    aligned<std::complex<double>> bins_;
    std::unique_ptr<real_transform<double>> transform_;
};

}  // namespace kfft::detail
