#pragma once

#include <kfft/audio_layout.hpp>
#include <kfft/warnings.hpp>

#include <functional>
#include <memory>
#include <span>
#include <string>

namespace kfft {

/// Analyses clips that are whole in memory. The values are those of an audio_packer whose one packet holds the clip,
/// whatever `frames-per-buffer` says. A long clip is shared among `n-threads` threads, which changes no byte. One
/// calling thread at a time.
///
/// Floats may be in any unit, up to ±1e16. If a clip's peak is under 1e-5, the default `log-floor` lies 200 dB under
/// that peak. With `detrend=mean`, doubles lose an offset that dwarfs their signal before they are rounded to floats.
class KFFT_EXPORT audio_clip_analyser : public warning_source {
public:
    /// Throws kfft::error for options that contradict each other and for a backend that cannot run.
    audio_clip_analyser(const option_set& options, const audio_format& format);
    audio_clip_analyser(audio_clip_analyser&&) noexcept;
    audio_clip_analyser& operator=(audio_clip_analyser&&) noexcept;
    ~audio_clip_analyser();

    /// Long work calls this every few hundredths of a second, on the calling thread, and ends once it returns true.
    void stop_when(std::function<bool()> is_unwanted);

    /// Writes layout().frame_count(clip.length) frames. Returns false if it was stopped before that.
    bool analyse(const audio_block& clip, std::span<float> values);

    [[nodiscard]] const audio_layout& layout() const;
    /// The backend and, if it has one, its device.
    [[nodiscard]] std::string active_backend() const;

private:
    struct state;
    std::unique_ptr<state> state_;
};

}  // namespace kfft
