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
struct noise_levels {
    noise_levels(const noise_frames& frames, unsigned channels);
    void set(unsigned channel, std::size_t bin, double value);

    planes power;
    planes weights;
};

struct noise_profile {
    noise_profile(const noise_frames& frames, unsigned channels);
    /// Throws kfft::error for a recording that does not fit.
    noise_profile(const noise_frames& frames, unsigned channels, const recording& noise);

    bool is_known = false;
    noise_levels whole;
    /// For a frame in which the stream starts or ends. Hum that is cut off spreads over all bins, and would otherwise
    /// pass for sound and stay as a click.
    noise_levels cut;
};

/// Averages frames of noise into a profile, with no allocation. One thread at a time.
class noise_learner {
public:
    noise_learner(const noise_frames& frames, unsigned channels, const cpu::instruction_set& set);

    /// Takes a frame of samples. Every channel must get as many.
    void add(unsigned channel, const float* samples);
    [[nodiscard]] bool is_empty() const { return count_ == 0; }
    /// Writes the profile, and starts afresh. A single channel serves all of the profile's.
    void finish(noise_profile& profile, unsigned profile_channels);

private:
    void add_power(const float* samples, const aligned_floats& window, double* sums);

    const noise_frames& frames_;
    std::size_t bins_;
    unsigned channels_;
    std::unique_ptr<cpu::real_fft<float>> forward_;
    aligned_floats half_window_;
    planes power_;
    /// Of whole frames, and of frames that are cut in the middle.
    std::vector<double> sums_;
    std::vector<double> half_sums_;
    /// The frames of all channels together.
    std::uint64_t count_ = 0;
};

}  // namespace kfft::detail
