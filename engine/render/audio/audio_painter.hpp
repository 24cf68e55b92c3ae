#pragma once

#include "common/checkpoint.hpp"
#include "render/chart/picture.hpp"

#include <kfft/media.hpp>
#include <kfft/settings.hpp>

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace kfft::render {

/// Analyses a stream of samples and shows it in one of the views. One thread at a time.
class audio_painter {
public:
    struct setup {
        analysis_settings analysis{};
        picture_settings picture{};
        audio_format input{};
        /// One per input channel, such as "L" or "LFE"; if empty, the channels are numbered.
        std::vector<std::string> channel_names{};
        picture_format output{};
        /// If it throws, only reset() may follow.
        detail::checkpoint checkpoint{};
    };

    /// Throws kfft::error for settings that contradict each other and for a backend that cannot run.
    explicit audio_painter(const setup&);
    ~audio_painter();

    /// Keeps what is on show wherever it still has a meaning, and keeps pending samples unless the analysis or the
    /// input changes. If it throws, nothing has changed.
    void reconfigure(const setup&);

    /// Analyses the whole block.
    void push(const audio_block&);
    /// Ends a run of samples, so that its last ones show. A later push starts a new run, which follows on.
    void finish();
    /// Empties the picture; the next sample lies at `start` seconds on the time axis.
    void reset(double start = 0);

    /// Paints every pixel, with all that has been analysed. Calling it or not changes no later picture.
    void paint(canvas);

    /// How many samples past a moment have to be pushed before that moment shows.
    [[nodiscard]] std::size_t lookahead() const;
    /// The centre of each bin or band on show, in Hz.
    [[nodiscard]] std::vector<double> frequencies() const;
    [[nodiscard]] std::string active_backend() const;
    /// Something that the user should hear of, such as samples that were not finite; given once.
    [[nodiscard]] std::optional<std::string> take_warning();

private:
    struct state;
    std::unique_ptr<state> state_;
};

}  // namespace kfft::render
