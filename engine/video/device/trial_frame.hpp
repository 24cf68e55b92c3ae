#pragma once

#include "video/spectrum.hpp"

#include <complex>
#include <vector>

namespace kfft::detail::video {

/// A frame whose spectrum is known, since some drivers silently compute some sizes wrongly. Its pixels are fully on
/// where both their row and their column are, and else off, so every bin is a product of two 1D transforms.
class trial_frame {
public:
    explicit trial_frame(const spectrum_setup& setup);

    [[nodiscard]] const source_frame& pixels() const { return pixels_; }
    /// Checks every value of the centred spectrum.
    [[nodiscard]] bool has_magnitudes(std::span<const float> found) const;

private:
    /// The rows or the columns.
    struct side {
        explicit side(std::span<const float> weights);

        std::vector<bool> on;
        /// The centred transforms of the window, and of its parts that are on.
        std::vector<std::complex<double>> window;
        std::vector<std::complex<double>> lit;
        double absolute_weight = 0;
    };

    side down_;
    side across_;
    double lit_luma_ = 0;
    double offset_ = 0;
    std::array<std::vector<unsigned char>, 3> planes_;
    source_frame pixels_{};
};

}  // namespace kfft::detail::video
