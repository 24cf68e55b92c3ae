#pragma once

#include <kfft/media.hpp>
#include <kfft/option_set.hpp>
#include <kfft/warnings.hpp>

#include <functional>
#include <memory>
#include <span>

namespace kfft {

/// Takes whole clips to another sample rate, as `input-rate` does for an analysis. Of the options, it reads only
/// `resampler`. One thread at a time.
class KFFT_EXPORT audio_clip_resampler : public warning_source {
public:
    /// Throws kfft::error for rates that are more than a factor of 256 apart.
    audio_clip_resampler(const option_set& options, const audio_format& format, double new_rate);
    audio_clip_resampler(audio_clip_resampler&&) noexcept;
    audio_clip_resampler& operator=(audio_clip_resampler&&) noexcept;
    ~audio_clip_resampler();

    /// As audio_clip_analyser's.
    void stop_when(std::function<bool()> is_unwanted);

    /// The samples of each channel that a clip of this length becomes: length × new_rate / rate, rounded up.
    [[nodiscard]] std::uint64_t new_length(std::uint64_t length) const;
    /// Writes that many interleaved samples. Returns false if it was stopped before that.
    bool resample(const audio_block& clip, std::span<float> samples);

private:
    struct state;
    std::unique_ptr<state> state_;
};

}  // namespace kfft
