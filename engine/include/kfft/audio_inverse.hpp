#pragma once

#include <kfft/audio_layout.hpp>
#include <kfft/warnings.hpp>

#include <cstddef>
#include <string>

namespace kfft {

/// Rebuilds sound from frames of complex values, by weighted overlap-add. One thread at a time.
class KFFT_EXPORT audio_inverse : public warning_source {
public:
    /// Takes the options of the analysis, the sample rate, and the count of channels in a frame. Throws kfft::error if
    /// the analysis cannot be undone.
    audio_inverse(const option_set& options, double rate, unsigned channels);
    audio_inverse(audio_inverse&&) noexcept;
    audio_inverse& operator=(audio_inverse&&) noexcept;
    ~audio_inverse();

    /// Goes on with the stream under other options and returns true, if they change nothing but the backend.
    /// Otherwise, and if it throws, nothing changes.
    [[nodiscard]] bool adapt(const option_set& options, double rate, unsigned channels);

    /// Takes one frame or several, each of frame_size() floats at any alignment. Call read() until it returns 0 before
    /// adding more.
    void add(std::span<const std::byte> frames);
    void add(std::span<const float> frames) { add(std::as_bytes(frames)); }
    /// Tells how many samples the whole stream has, at the latest before its last frames are added. Without that, the
    /// sound runs on to where another frame would be centred.
    void set_length(std::uint64_t samples);
    /// No more frames come, so the rest is ready. Call reset() before adding again.
    void finish();
    /// Writes interleaved samples that are ready, and returns how many each channel has.
    [[nodiscard]] std::size_t read(std::span<float> samples);
    /// Forgets the stream, ready for another.
    void reset();

    /// The floats in a frame.
    [[nodiscard]] std::size_t frame_size() const;
    /// How many frames are worth adding at once: 1 on the CPU, or what takes one trip to a device.
    [[nodiscard]] std::size_t best_count() const;
    /// How many frames have been added to this stream.
    [[nodiscard]] std::uint64_t frame_count() const;
    /// The sample on which a frame is centred.
    [[nodiscard]] std::uint64_t centre_of(std::uint64_t frame) const;
    /// How many samples the sound lags behind the centre of the latest frame.
    [[nodiscard]] std::size_t latency() const;
    /// The backend and, if it has one, its device.
    [[nodiscard]] std::string active_backend() const;

private:
    struct state;
    std::unique_ptr<state> state_;
};

}  // namespace kfft
