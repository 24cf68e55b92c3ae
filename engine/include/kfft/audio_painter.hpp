#pragma once

#include <kfft/media.hpp>
#include <kfft/option_set.hpp>
#include <kfft/picture.hpp>
#include <kfft/warnings.hpp>

#include <chrono>
#include <functional>
#include <string>
#include <vector>

namespace kfft {

/// Analyses a stream of samples and shows it in one of the views. It is in libkfft-draw. One thread at a time.
///
/// The stream is a row of runs, each without a break. With a frame rate, next() tells when a picture is due, and that
/// picture shows the sound up to its own end, however the samples were cut into blocks.
class KFFT_EXPORT audio_painter : public warning_source {
public:
    /// Throws kfft::error for options that contradict each other and for a backend that cannot run.
    audio_painter(const option_set& options, const audio_format& format, const picture_spec& pictures);
    audio_painter(audio_painter&&) noexcept;
    audio_painter& operator=(audio_painter&&) noexcept;
    ~audio_painter();

    /// Keeps what is on show wherever it still has a meaning, and keeps pending samples unless the analysis or the
    /// format changes. If it throws, nothing has changed. A view with a history goes on gathering it while another is
    /// on show.
    void reconfigure(const option_set& options, const audio_format& format, const picture_spec& pictures);
    /// Long work calls this every few hundredths of a second. Once it returns true, all is dropped until reset().
    void stop_when(std::function<bool()> is_unwanted);

    /// Takes samples until a picture is due, and returns how many. Without a frame rate it takes them all.
    [[nodiscard]] std::size_t push(const audio_block& block);
    /// As audio_meter's, for view=transfer.
    void end_channel(unsigned channel);
    /// Ends a run, so that its last samples show and its last pictures fall due. A later push starts a new run.
    void finish();
    /// Ends the run, and says that the next one starts at this time on the axis. A hole before it shows as silence.
    void resume_at(double seconds);
    /// Empties the picture. The next sample lies at this time on the axis.
    void reset(double seconds = 0);

    /// Moves to the picture that is due, or returns false if there is none. You may then paint it or leave it out.
    [[nodiscard]] bool next();
    /// When that picture starts and ends, counted from the start of the run.
    [[nodiscard]] std::chrono::nanoseconds start() const;
    [[nodiscard]] std::chrono::nanoseconds end() const;
    /// Paints every pixel, with all that has been analysed. Calling it or not changes no later picture.
    void paint(canvas picture);
    /// What the points of the picture that was last painted stand for.
    [[nodiscard]] picture_map map() const;

    /// Whether no sound is on show: none has come since reset(), or a hole has pushed it all out of view.
    [[nodiscard]] bool is_empty() const;
    /// Whether the view shows the whole stream, in one picture at its end. It then ignores the frame rate.
    [[nodiscard]] bool shows_whole_stream() const;
    /// Whether pictures fall due by a frame rate.
    [[nodiscard]] bool is_paced() const;
    /// The longest time from a picture's start to the last sample that it needs; 0 unless pictures are paced.
    [[nodiscard]] std::chrono::nanoseconds latency() const;
    /// The centre of each bin or band on show, in Hz.
    [[nodiscard]] std::vector<double> frequencies() const;
    /// The backend and, if it has one, its device.
    [[nodiscard]] std::string active_backend() const;

private:
    struct state;
    std::unique_ptr<state> state_;
};

/// Adds what `kfft draw` chooses for a sound of this length, where the options leave it open: an automatic range, and a
/// window and a hop that suit the picture. Without a frame rate, all of the sound shows in one picture, by default as
/// an overview or in the view that shows the `figures`. With one, `span` is no longer than the sound. Throws
/// kfft::error.
[[nodiscard]] KFFT_EXPORT option_set options_for_clip(option_set options, const audio_format& format,
                                                      const picture_spec& pictures, double seconds);

}  // namespace kfft
