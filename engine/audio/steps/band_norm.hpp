#pragma once

#include "options/feature_parts.hpp"

#include <span>
#include <vector>

namespace kfft::detail {

/// Normalizes each of a frame's values over many frames. How they are cut into calls changes no byte. One thread at a
/// time.
class band_statistics {
public:
    band_statistics(band_norm kind, std::size_t frame_size);

    void add(std::span<const float> frames);
    /// Changes nothing unless frames have been added.
    void apply(std::span<float> frames) const;
    void reset() { count_ = 0; }

    [[nodiscard]] bool is_idle() const { return kind_ == band_norm::none; }

private:
    band_norm kind_;
    std::size_t frame_size_;
    std::size_t count_ = 0;
    /// Differences from the first frame keep the variance exact where the mean is much larger than the deviation.
    std::vector<float> first_;
    std::vector<double> sums_;
    std::vector<double> squares_;
};

}  // namespace kfft::detail
