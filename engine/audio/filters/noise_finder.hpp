#pragma once

#include "audio/filters/noise_profile.hpp"

namespace kfft::detail {

/// Tells, frame after frame, which share of each bin is noise. One thread at a time.
class noise_finder {
public:
    noise_finder(const noise_frames& frames, unsigned channels, const cpu::instruction_set& set);

    /// Leaves only the noise in each channel's spectrum, and at most this share of a bin.
    void keep_noise(planes& spectra, const noise_levels& levels, float most);
    void reset() { histories_.clear(); }

private:
    void link_channels(const noise_levels& levels);

    const simd::filter_kernels& kernels_;
    unsigned channels_;
    std::size_t last_bin_;
    std::size_t bins_;
    planes power_;
    planes histories_;
    /// Of sound to noise.
    planes ratios_;
    planes highest_;
};

}  // namespace kfft::detail
