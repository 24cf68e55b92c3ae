// The parts of an audio analysis; see parts.hpp. Whatever makes one throws kfft::error for options that cannot work.
#pragma once

#include "common/frequency_scale.hpp"
#include "options/parts.hpp"

#include <kfft/media.hpp>

#include <optional>

namespace kfft::detail {

/// What becomes of the samples before the window is applied.
struct KFFT_EXPORT input_part {
    audio_format format{};
    /// Always `separate` for mono, where the modes agree.
    channel_mode channels = channel_mode::separate;
    double gain = 1;
    bool removes_mean = false;
    double pre_emphasis = 0;
    /// Whether pre-emphasis runs over the stream, and not over each window.
    bool emphasises_stream = false;
    /// With this, `channels` is `downmix`: a mix of this channel alone.
    std::optional<unsigned> only_channel{};

    /// Phases cannot be averaged, so `with_phases` keeps channels apart unless they are downmixed.
    [[nodiscard]] static input_part of(const option_set& options, const audio_format& format, bool with_phases);
    /// How many channels are transformed, and how many a frame then has.
    [[nodiscard]] unsigned transformed() const { return channels == channel_mode::downmix ? 1 : format.channels; }
    [[nodiscard]] unsigned kept() const { return channels == channel_mode::separate ? format.channels : 1; }
    friend bool operator==(const input_part&, const input_part&) = default;
};

/// The choices of the option `framing`.
enum class frame_rule { standard, librosa, kaldi, hifigan };

/// How the stream is cut into windows. All in samples.
struct KFFT_EXPORT framing_part {
    std::size_t fft_size = 2048;
    std::size_t window_size = 2048;
    std::size_t hop_size = 512;
    padding edges = padding::zeros;
    bool drops_last = false;
    /// With `reflect`, whether the mirror image starts with the edge sample itself.
    bool repeats_edge = false;
    /// `librosa` only without padding, and `kaldi` and `hifigan` only with it.
    frame_rule rule = frame_rule::standard;

    [[nodiscard]] static framing_part of(const option_set& options);
    friend bool operator==(const framing_part&, const framing_part&) = default;
};

/// Which bins are kept, or which bands they are summed into.
struct KFFT_EXPORT band_part {
    frequency_scale scale{};
    /// 0 for plain bins.
    std::size_t count = 0;
    double min_freq = 0;
    double max_freq = 0;
    mel_norm norm = mel_norm::none;
    /// With this, a source gives sums of √(power + root_guard) in place of power. Only numbers ask for that.
    std::optional<double> root_guard{};

    /// What the options ask for, with 0 for each value that is automatic.
    [[nodiscard]] static band_part asked_by(const option_set& options);
    [[nodiscard]] static band_part every_bin(unsigned rate) { return {.max_freq = rate / 2.0}; }
    /// With the automatic values filled in. Resolving again changes nothing.
    [[nodiscard]] band_part resolved(unsigned rate) const;
    /// The frequencies that resolved bands fill, from edge to edge.
    [[nodiscard]] frequency_extent extent() const;
    friend bool operator==(const band_part&, const band_part&) = default;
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
