#pragma once

#include "audio/filters/planes.hpp"
#include "fft/cpu/real_fft.hpp"

#include <kfft/recording.hpp>
#include <kfft/warnings.hpp>

namespace kfft::detail {

/// How the denoiser cuts sound into frames: Hann windows of about 46 ms that overlap by three quarters. Immutable.
struct noise_frames {
    explicit noise_frames(double sample_rate);

    double rate;
    std::size_t size;
    std::size_t hop;
    /// Rounded up to whole vectors.
    std::size_t bins;
    /// The weights before the transform, and those that put frames together again.
    aligned_floats analysis;
    aligned_floats synthesis;
};

/// The mean power of a noise in each bin of each channel, and its reciprocal.
struct noise_profile {
    noise_profile(const noise_frames& frames, unsigned channels);
    /// Throws kfft::error for a recording that does not fit.
    noise_profile(const noise_frames& frames, unsigned channels, const recording& noise);

    bool is_known = false;
    planes power;
    planes weights;
};

/// Averages frames of noise into a profile, with no allocation. One thread at a time.
class noise_learner {
public:
    noise_learner(const noise_frames& frames, unsigned channels);

    /// Takes the spectrum of each channel.
    void add(const planes& spectra);
    [[nodiscard]] bool is_empty() const { return count_ == 0; }
    /// Writes the profile, and starts afresh. A single channel serves all of the profile's.
    void finish(noise_profile& profile, unsigned profile_channels);

private:
    std::size_t bins_;
    unsigned channels_;
    std::vector<double> sums_;
    std::uint64_t count_ = 0;
};

}  // namespace kfft::detail
