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

    /// Phases cannot be averaged, so `with_phases` keeps channels apart unless they are downmixed.
    [[nodiscard]] static input_part of(const option_set& options, const audio_format& format, bool with_phases);
    /// How many channels are transformed, and how many a frame then has.
    [[nodiscard]] unsigned transformed() const { return channels == channel_mode::downmix ? 1 : format.channels; }
    [[nodiscard]] unsigned kept() const { return channels == channel_mode::separate ? format.channels : 1; }
    friend bool operator==(const input_part&, const input_part&) = default;
};

/// How the stream is cut into windows. All in samples.
struct KFFT_EXPORT framing_part {
    std::size_t fft_size = 2048;
    std::size_t window_size = 2048;
    std::size_t hop_size = 512;
    padding edges = padding::zeros;
    bool drops_last = false;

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

    [[nodiscard]] static scale_part of(const option_set& options);
    [[nodiscard]] bool has_phases() const { return unit == unit::phase || unit == unit::complex; }
    friend bool operator==(const scale_part&, const scale_part&) = default;
};

/// What spans the frames of one buffer of numbers.
struct packet_part {
    std::size_t frames = 1;
    /// How far under the highest value the others may lie, in the values' own unit; 0 is any depth.
    double clamp_depth = 0;

    [[nodiscard]] static packet_part of(const option_set& options, const scale_part& scale);
    friend bool operator==(const packet_part&, const packet_part&) = default;
};

}  // namespace kfft::detail
