#pragma once

#include <kfft/audio_layout.hpp>
#include <kfft/warnings.hpp>

#include <functional>
#include <memory>
#include <span>
#include <string>

namespace kfft {

/// Turns clips of any lengths into one padded batch, laid out as the model of the `preset` takes it. Each clip is
/// analysed by itself, as by an audio_clip_analyser, and the clips are shared among `n-threads` threads. One calling
/// thread at a time.
///
/// Where the model takes a fixed count of frames, which is `frames-per-buffer`, a shorter clip is filled up as
/// `tensor-fill` says. Otherwise it is filled with zeros. No clip is cut.
class KFFT_EXPORT audio_batch_analyser : public warning_source {
public:
    /// Throws kfft::error for options that contradict each other and for a backend that cannot run.
    audio_batch_analyser(const option_set& options, const audio_format& format);
    audio_batch_analyser(audio_batch_analyser&&) noexcept;
    audio_batch_analyser& operator=(audio_batch_analyser&&) noexcept;
    ~audio_batch_analyser();

    /// As audio_clip_analyser's.
    void stop_when(std::function<bool()> is_unwanted);

    /// The frames that each clip of a batch needs, if the longest has this many samples.
    [[nodiscard]] std::size_t padded_frames(std::uint64_t longest) const;
    /// Whether a clip has a row for each of a frame's values, and not one for each frame.
    [[nodiscard]] bool has_bands_first() const;
    /// Writes `frames` frames for each clip, of which the first layout().frame_count(clip.length) are its own. Returns
    /// false if it was stopped before that.
    bool analyse(std::span<const audio_block> clips, std::size_t frames, std::span<float> values);

    [[nodiscard]] const audio_layout& layout() const;
    /// The backend and, if it has one, its device.
    [[nodiscard]] std::string active_backend() const;

private:
    struct state;
    std::unique_ptr<state> state_;
};

}  // namespace kfft
