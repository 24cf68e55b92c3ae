#pragma once

#include <kfft/audio_layout.hpp>
#include <kfft/warnings.hpp>

#include <memory>
#include <span>
#include <string>

namespace kfft {

/// Turns a stream of samples into frames of channels × bins values. How the stream is cut into blocks changes no
/// output byte. One thread at a time.
class KFFT_EXPORT audio_analyser : public warning_source {
public:
    /// Throws kfft::error for options that contradict each other and for a backend that cannot run. Those that need
    /// many frames at once, as the presets `nemo` and `mfcc` do, are refused: an audio_packer takes them.
    audio_analyser(const option_set& options, const audio_format& format);
    explicit audio_analyser(const audio_layout& layout);
    audio_analyser(audio_analyser&&) noexcept;
    audio_analyser& operator=(audio_analyser&&) noexcept;
    ~audio_analyser();

    /// Takes as much of the block as there is room for and returns that length. Call next() until it
    /// returns false, then push the rest; memory then does not depend on a block's size.
    [[nodiscard]] std::size_t push(const audio_block& block);
    /// Pads the stream's end, so that its last samples reach a frame. Call reset() before pushing again.
    void finish();
    /// Writes frame_size() values and returns true, or returns false when more samples are needed.
    [[nodiscard]] bool next(std::span<float> frame);
    /// Writes as many frames as are ready and fit, and returns their count.
    [[nodiscard]] std::size_t next_frames(std::span<float> frames);
    /// Forgets the stream, ready for another.
    void reset();

    [[nodiscard]] const audio_layout& layout() const;
    [[nodiscard]] std::size_t channels() const;
    /// The centre of each bin or band, in Hz.
    [[nodiscard]] std::span<const double> frequencies() const;
    [[nodiscard]] std::size_t frame_size() const;
    /// Frame k is centred on sample first_centre() + k × hop_size, at layout().rate().
    [[nodiscard]] std::size_t first_centre() const;
    /// How many such samples, from its centre on, a frame waits for.
    [[nodiscard]] std::size_t lookahead() const;
    /// The backend and, if it has one, its device.
    [[nodiscard]] std::string active_backend() const;

private:
    struct state;
    std::unique_ptr<state> state_;
};

}  // namespace kfft
