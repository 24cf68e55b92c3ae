#pragma once

#include <kfft/figures.hpp>
#include <kfft/media.hpp>
#include <kfft/option_set.hpp>
#include <kfft/warnings.hpp>

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>

namespace kfft {

/// Where the long windows of the bass lie.
enum class meter_timing {
    /// They end with the short ones, so that a reading waits for none of them: for live sound, as in kfftmeter. The
    /// bass is late by half its window, and the last reading takes what is left of it.
    prompt,
    /// All windows are centred, so every band is on time, and a reading waits for half of the longest: for files and
    /// arrays, as in `kfft measure`.
    centred
};

/// The options as `kfft measure` has them. Unless they say otherwise, the bands are thirds of an octave, except
/// with `iq`, and the interval is the longest, so that a file has one reading.
[[nodiscard]] KFFT_EXPORT option_set options_for_measuring(option_set options);

/// The mean spectrum of each `interval` of a stream, and a few figures on it: the messages of kfftmeter. One thread at
/// a time.
class KFFT_EXPORT audio_meter : public warning_source {
public:
    /// Throws kfft::error for options that contradict each other and for a backend that cannot run.
    audio_meter(const option_set& options, const audio_format& format, meter_timing timing = meter_timing::prompt);
    audio_meter(audio_meter&&) noexcept;
    audio_meter& operator=(audio_meter&&) noexcept;
    ~audio_meter();

    /// Both as audio_packer's.
    [[nodiscard]] bool adapt(const option_set& options, const audio_format& format);
    void stop_when(std::function<bool()> is_unwanted);
    /// Starts another run of the stream under any options. `leq` goes on unless the weighting or the gain changes, and
    /// `cutoff` unless the format or `input-channel` does. If it throws, nothing has changed.
    void reconfigure(const option_set& options, const audio_format& format);

    /// Takes as much of the block as there is room for and returns that length. Call next() until it returns false,
    /// then push the rest.
    [[nodiscard]] std::size_t push(const audio_block& block);
    /// Says that this channel, counted from 0, has had its last sample, and is only filled up from here on.
    /// figures=transfer then compares no more than both recordings have.
    void end_channel(unsigned channel);
    /// Makes the last part of an interval count as one. Call resume() or reset() before pushing again.
    void finish();
    /// Moves to the next reading, or returns false when more samples are needed.
    [[nodiscard]] bool next();
    /// Starts another run of the same stream, whose samples count from 0. Only `leq` and `cutoff` go on.
    void resume();
    /// Forgets the stream, ready for another.
    void reset();

    // These describe the reading that next() has just given.
    /// Its interval, in samples at rate().
    [[nodiscard]] std::uint64_t start() const;
    [[nodiscard]] std::uint64_t end() const;
    /// Channels × frequencies values, in `unit`.
    [[nodiscard]] std::span<const float> levels() const;
    /// Every figure, valid until the next call that is not const. Their names are there before the first reading.
    [[nodiscard]] std::span<const figure> figures() const;
    /// One of them, such as "cutoff", which is NaN where it cannot be had. Throws kfft::error for an unknown name.
    [[nodiscard]] double value(std::string_view name) const { return value_named(figures(), name); }
    /// The same for a curve, such as "gain".
    [[nodiscard]] std::span<const float> curve(std::string_view name) const { return curve_named(figures(), name); }
    [[nodiscard]] double level() const { return value("level"); }
    [[nodiscard]] double leq() const { return value("leq"); }
    [[nodiscard]] double peak_frequency() const { return value("peak-frequency"); }
    [[nodiscard]] double peak_level() const { return value("peak-level"); }
    [[nodiscard]] double centroid() const { return value("centroid"); }
    [[nodiscard]] double flatness() const { return value("flatness"); }
    [[nodiscard]] double rolloff() const { return value("rolloff"); }
    [[nodiscard]] double flux() const { return value("flux"); }

    /// The sample rate of the analysis: `input-rate`, or else the format's.
    [[nodiscard]] double rate() const;
    [[nodiscard]] std::size_t channels() const;
    /// The centre of each bin or band, in Hz.
    [[nodiscard]] std::span<const double> frequencies() const;
    /// The backend and, if it has one, its device.
    [[nodiscard]] std::string active_backend() const;

private:
    struct state;
    std::unique_ptr<state> state_;
};

}  // namespace kfft
