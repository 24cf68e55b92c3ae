#pragma once

#include "audio/samples/channel_mixer.hpp"
#include "audio/stft/framer.hpp"
#include "fft/window_transform.hpp"

#include <new>
#include <vector>

namespace kfft::detail {

/// Stored samples in, windows out: converts, downmixes, pre-emphasises the stream and frames. One thread at a time.
class window_stream {
public:
    /// `has_headroom` tells that larger samples fit, since the weights scale sums to amplitudes or those are doubles.
    window_stream(const input_part& input, const framing_part& windows, const warning_list& warnings,
                  bool has_headroom = false);

    /// Takes as much of the block as there is room for and returns that length.
    [[nodiscard]] std::size_t push(const audio_block& block);
    void finish() { framer_.finish(); }
    /// Valid until the next call. It is made in place, since a copy would stall the processor on the fresh stores.
    [[nodiscard]] const window_batch& take(std::size_t most) {
        return *new (&latest_windows_) window_batch(framer_.take(most));
    }
    /// What take() gave last.
    [[nodiscard]] const window_batch& latest() const { return latest_windows_; }
    [[nodiscard]] read_ahead& ahead() { return ahead_; }
    void widen(std::size_t room) { framer_.widen(room); }
    void reset();

    /// 1 for a downmix, else the input's.
    [[nodiscard]] std::size_t channels() const { return framer_.channels(); }
    [[nodiscard]] const framing& layout() const { return framer_.layout(); }
    [[nodiscard]] std::uint64_t length() const { return framer_.length(); }
    [[nodiscard]] bool is_finished() const { return framer_.is_finished(); }

private:
    void emphasise(std::size_t count);

    channel_mixer mixer_;
    framer framer_;
    read_ahead ahead_;
    window_batch latest_windows_;
    float pre_emphasis_;
    /// Each channel's latest sample as it came. Empty unless the stream is pre-emphasised.
    std::vector<float> last_samples_;
};

/// What these settings do to each window before it is weighted.
[[nodiscard]] window_conditioning conditioning_of(const input_part& input, const framing_part& windows);
/// With its mean, if that is to be removed.
[[nodiscard]] inline window_place place_of(const float* samples, const window_conditioning& input) {
    return {samples, 0, input.removes_mean ? mean_of({samples, input.window_size}) : 0};
}

}  // namespace kfft::detail
