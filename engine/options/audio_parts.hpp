// The parts of an audio analysis; see parts.hpp. Whatever makes one throws kfft::error for options that cannot work.
#pragma once

#include "common/frequency_scale.hpp"
#include "options/parts.hpp"

#include <kfft/media.hpp>

#include <array>
#include <bit>
#include <optional>
#include <vector>

namespace kfft::detail {

inline constexpr sample_format native_floats{.big_endian = std::endian::native == std::endian::big};

/// Which channels are read from samples of some format.
struct channel_part {
    /// Its channel mask is always 0, since `shares` holds all that follows from one.
    audio_format format{};
    /// Always `separate` for mono, where the modes agree.
    channel_mode channels = channel_mode::separate;
    /// With one of these, `channels` is `downmix`: a mix of this channel alone, or of all with these weights.
    std::optional<unsigned> only_channel{};
    std::vector<float> shares{};
    /// Whether the two channels are the parts of one complex signal. `channels` is then `average`.
    bool is_iq = false;

    /// Phases cannot be averaged, so `with_phases` keeps channels apart unless they are downmixed.
    [[nodiscard]] static channel_part of(const option_set& options, const audio_format& format, bool with_phases);
    /// How many channels are transformed, and how many a frame then has.
    [[nodiscard]] unsigned transformed() const { return channels == channel_mode::downmix ? 1 : format.channels; }
    [[nodiscard]] unsigned kept() const { return channels == channel_mode::separate ? format.channels : 1; }
    /// How many channels' power makes up each that is kept.
    [[nodiscard]] unsigned averaged() const { return transformed() / kept(); }
    /// For the same sound at this rate, once the channels that are transformed have been mixed into floats.
    [[nodiscard]] channel_part as_mixed(double rate) const {
        return {.format = {rate, transformed(), native_floats},
                .channels = transformed() == 1 ? channel_mode::separate : channels,
                .is_iq = is_iq};
    }
    friend bool operator==(const channel_part&, const channel_part&) = default;
};

/// What becomes of the samples before the window is applied. Its own channel_part is that of the analysis.
struct KFFT_EXPORT input_part : channel_part {
    /// The samples as they come. At another rate, a sample_intake mixes and resamples them for the analysis.
    channel_part stored{};
    /// `soxr` wherever nothing is resampled.
    resampler_style style = resampler_style::soxr;
    double gain = 1;
    bool removes_mean = false;
    double pre_emphasis = 0;
    /// Whether pre-emphasis runs over the stream, and not over each window.
    bool emphasises_stream = false;

    [[nodiscard]] static input_part of(const option_set& options, const audio_format& format, bool with_phases);
    /// For a conversion to this rate, or for none.
    [[nodiscard]] static input_part of(const channel_part& stored, double rate, resampler_style style);
    [[nodiscard]] bool is_resampled() const { return stored.format.rate != format.rate; }
    [[nodiscard]] bool emphasises_windows() const { return pre_emphasis != 0 && !emphasises_stream; }
    friend bool operator==(const input_part&, const input_part&) = default;
};

/// The rate at which audio of this format is analysed.
[[nodiscard]] KFFT_EXPORT double analysed_rate(const option_set& options, const audio_format& format);

/// How the stream is cut into windows. All in samples.
struct KFFT_EXPORT framing_part {
    std::size_t fft_size = 2048;
    std::size_t window_size = 2048;
    std::size_t hop_size = 512;
    padding edges = padding::zeros;
    bool drops_last = false;
    /// `librosa` only without padding, and `kaldi` and `hifigan` only with it.
    frame_rule rule = frame_rule::standard;
    /// Whether the padding is the sound as it would have gone on, in place of zeros.
    bool predicts = false;
    /// How many of a padded window's samples lie before the frame's centre; 0 is as many as lie behind it.
    std::size_t lead = 0;
    /// Whether what is predicted is one complex signal.
    bool is_iq = false;

    [[nodiscard]] static framing_part of(const option_set& options);
    /// Whether the user or a preset has chosen the size of the window.
    [[nodiscard]] static bool is_sized_by(const option_set& options);
    /// Whether window k is centred on sample k × hop_size.
    [[nodiscard]] bool is_centred() const { return edges != padding::none && rule == frame_rule::standard; }
    friend bool operator==(const framing_part&, const framing_part&) = default;
};

/// In a frequency_scale's positions.
struct band_spacing {
    double start;
    double pitch;
    /// From a band's edge to its centre.
    double reach;

    [[nodiscard]] double low_edge(std::size_t index) const { return start + static_cast<double>(index) * pitch; }
};

/// Which bins are kept, or which bands they are summed into. For chroma, these are the notes before they are folded.
struct KFFT_EXPORT band_part {
    frequency_scale scale{};
    /// 0 for plain bins.
    std::size_t count = 0;
    double min_freq = 0;
    double max_freq = 0;
    mel_norm norm = mel_norm::none;
    /// With this, a source gives sums of √(power + root_guard) in place of power. Only numbers ask for that.
    std::optional<double> root_guard{};
    /// Of octave and constant-Q bands, and otherwise 0.
    unsigned per_octave = 0;
    /// How many times longer the windows of constant-Q bands are than their spacing needs.
    unsigned stretch = 1;
    /// Of complex samples, the frequency in the middle. An automatic end is then infinite, since 0 counts.
    std::optional<double> centre{};

    /// What the options ask for on this scale of this transform. A count or a frequency of 0 is automatic.
    [[nodiscard]] static band_part asked_by(const option_set& options, freq_scale scale, transform_kind transform);
    /// All the bins of the same samples.
    [[nodiscard]] band_part every_bin(double rate) const;
    /// With the automatic values filled in. Resolving again changes nothing.
    [[nodiscard]] band_part resolved(double rate) const;
    /// The frequencies that resolved bands fill, from edge to edge.
    [[nodiscard]] frequency_extent extent() const;
    /// Where resolved bands lie along their scale.
    [[nodiscard]] band_spacing spacing() const;
    /// The cycles in a constant-Q band's window, as librosa counts them.
    [[nodiscard]] double quality() const;
    /// Whether the scale or the transform decides the bands, so that a picture cannot show bins instead.
    [[nodiscard]] bool is_always_banded() const { return per_octave != 0 || is_folded(); }
    /// Whether they become pitch classes, and so divide each semitone evenly.
    [[nodiscard]] bool is_folded() const { return scale.kind == freq_scale::chroma; }
    friend bool operator==(const band_part&, const band_part&) = default;
};

/// The corners of IEC 61672's high-pass sections in Hz. The C curve has the first two.
inline constexpr std::array weighting_corners{20.598997, 20.598997, 107.65265, 737.86223};
/// Weighted power is held below this, so that sums of it stay finite.
inline constexpr float highest_power = 1e35F;

/// The factors on power, by frequency.
struct weighting_part {
    weighting_curve curve = weighting_curve::none;
    /// Both in dB, the tilt for each octave.
    double tilt = 0;
    double calibration = 0;

    [[nodiscard]] static weighting_part of(const option_set& options);
    [[nodiscard]] bool is_flat() const { return *this == weighting_part{}; }
    [[nodiscard]] double power_gain(double hertz) const;
    friend bool operator==(const weighting_part&, const weighting_part&) = default;
};

/// The unit of the values.
struct KFFT_EXPORT scale_part {
    /// Makes the phase of a bin 0 unless its power is above `least_power`, and adds `offset` to the others.
    struct phase_gate {
        double least_power = 0;
        float offset = 0;
        friend bool operator==(const phase_gate&, const phase_gate&) = default;
    };

    kfft::unit unit = unit::power;
    /// For `db`, a value is offset + per_decade × log10(max(power, floor)).
    double per_decade = 10;
    double floor = 1e-20;
    double offset = 0;
    std::optional<phase_gate> gate{};
    /// Whether the floor is added instead.
    bool adds_floor = false;
    /// Whether magnitudes come in, in place of power.
    bool takes_magnitudes = false;

    [[nodiscard]] static scale_part of(const option_set& options, bool takes_magnitudes = false);
    [[nodiscard]] bool has_phases() const { return unit == unit::phase || unit == unit::complex; }
    friend bool operator==(const scale_part&, const scale_part&) = default;
};

}  // namespace kfft::detail
