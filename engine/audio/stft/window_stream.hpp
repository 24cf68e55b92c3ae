#pragma once

#include "audio/samples/channel_mixer.hpp"
#include "audio/stft/framer.hpp"
#include "audio/stft/read_ahead.hpp"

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
    /// To be called between transforms; see read_ahead.
    void fetch_hop() { ahead_.fetch_hop(); }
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

/// Makes a window of samples ready for the transform: detrends it, pre-emphasises it and puts zeros around it. The
/// window's shape is the transform's to apply. One thread at a time.
class window_conditioner {
public:
    window_conditioner(const input_part& input, const framing_part& windows);

    /// Reads window-size samples and gives fft-size, which are valid until the next call.
    [[nodiscard]] const float* apply(const float* window) { return changes_nothing() ? window : rewrite(window); }
    [[nodiscard]] bool changes_nothing() const { return padded_.empty(); }

private:
    [[nodiscard]] const float* rewrite(const float* window);

    std::size_t window_size_;
    std::size_t offset_;
    bool removes_mean_;
    float pre_emphasis_;
    /// Empty when windows need no change and are read in place.
    aligned_floats padded_;
};

}  // namespace kfft::detail
