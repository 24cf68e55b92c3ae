// The filters, which take sound and give sound.
#pragma once

#include <kfft/option_set.hpp>
#include <kfft/recording.hpp>
#include <kfft/warnings.hpp>

#include <functional>
#include <memory>
#include <span>

namespace kfft {

namespace detail {
class filter_core;
}

/// What audio_convolver and audio_denoiser share. A filter reads samples in any format, and writes interleaved floats
/// with the same channels. It neither allocates nor locks for a block, and how the stream is cut changes no byte. One
/// thread at a time, except where a comment says otherwise.
class KFFT_EXPORT audio_filter : public warning_source {
public:
    audio_filter(audio_filter&&) noexcept;
    audio_filter& operator=(audio_filter&&) noexcept;
    virtual ~audio_filter();

    /// Writes as many samples as the block has, latency() samples late. They may replace interleaved floats in place.
    void process(const audio_block& block, std::span<float> samples);

    /// As process(), but it leaves out the stream's first latency() samples, so that the rest are on time. Returns how
    /// many samples of each channel it wrote.
    [[nodiscard]] std::size_t push(const audio_block& block, std::span<float> samples);
    /// After the last block, writes some of the latency() + tail() samples that are left, and returns how many. Call it
    /// until it returns 0, and then reset().
    [[nodiscard]] std::size_t finish(std::span<float> samples);

    /// Filters a whole clip as a stream of its own, into clip.length + tail() samples that are on time. Returns false
    /// if `is_unwanted`, which it asks every few hundredths of a second, has stopped it.
    bool filter_clip(const audio_block& clip, std::span<float> samples, std::function<bool()> is_unwanted = {});

    /// Forgets the stream, but keeps the response or the noise.
    void reset();
    /// Takes `mix`, `input-gain`, `reduction` and `learn` anew, and moves to them with no click. It reads no file. Any
    /// thread may call it.
    void adapt(const option_set& options);

    /// In samples.
    [[nodiscard]] std::size_t latency() const;
    /// How many samples longer than its input the sound becomes.
    [[nodiscard]] std::size_t tail() const;

protected:
    audio_filter();

    std::unique_ptr<detail::filter_core> core_;
};

/// Convolves sound with an impulse response, or passes it through while it has none. A response has one channel for
/// all, or one for each, or for stereo four: left to left, left to right, right to left and right to right.
class KFFT_EXPORT audio_convolver : public audio_filter {
public:
    /// Reads the file `response`, if that is set. It has no latency, unless the response has another rate.
    audio_convolver(const option_set& options, const audio_format& format);
    /// For sound that is not live. It is quicker, and its latency grows with this response.
    [[nodiscard]] static audio_convolver for_clips(const option_set& options, const audio_format& format,
                                                   const recording& response);

    /// Prepares a response, to which the next block starts to fade. If it throws kfft::error, the old one stays. Any
    /// thread may call it, also during a block.
    void set_response(const recording& response);
    /// The same for no response.
    void clear_response();

private:
    audio_convolver() = default;
};

/// Takes out a steady noise that it has been shown, or passes the sound through while it knows none.
class KFFT_EXPORT audio_denoiser : public audio_filter {
public:
    /// Reads the file `noise`, if that is set.
    audio_denoiser(const option_set& options, const audio_format& format);

    /// Learns from the noise alone, at any rate, with one channel for all or one for each. If it throws kfft::error,
    /// the old noise stays. Any thread may call it, also during a block.
    void set_noise(const recording& noise);
    /// The same for no noise.
    void clear_noise();
};

}  // namespace kfft
