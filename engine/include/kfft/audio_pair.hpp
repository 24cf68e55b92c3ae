#pragma once

#include <kfft/media.hpp>
#include <kfft/option_keys.hpp>
#include <kfft/warnings.hpp>

#include <memory>
#include <optional>

namespace kfft {

/// Joins two recordings into the two channels that a transfer function compares. Channel 0 is the reference and
/// channel 1 the measured sound. Each is mixed to mono, and has the measured sound's rate. One thread at a time.
class KFFT_EXPORT audio_pair : public warning_source {
public:
    /// Throws kfft::error for rates that are too far apart.
    audio_pair(const audio_format& reference, const audio_format& measured,
               resampler_style style = resampler_style::soxr);
    audio_pair(audio_pair&&) noexcept;
    audio_pair& operator=(audio_pair&&) noexcept;
    ~audio_pair();

    /// That of the blocks that next() gives, which have a plane of floats for each channel.
    [[nodiscard]] audio_format format() const;
    /// The channel that is behind, or nothing once both are finished. Pushing to that one keeps the memory small.
    [[nodiscard]] std::optional<unsigned> wanted() const;
    /// Takes the whole block.
    void push(unsigned channel, audio_block block);
    void finish(unsigned channel);

    /// The samples that are ready, which may be none. Valid until the next call that is not const.
    [[nodiscard]] audio_block next();
    /// Whether next() has given all of this channel. From then on it fills it with zeros, for as long as the other
    /// lasts, so call end_channel() on the meter or the painter.
    [[nodiscard]] bool has_ended(unsigned channel) const;

private:
    struct state;
    std::unique_ptr<state> state_;
};

}  // namespace kfft
