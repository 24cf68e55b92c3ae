#pragma once

#include "render/chart/frequency_grid.hpp"

#include <array>
#include <span>

namespace kfft::render {

/// A frame's mean power at each horizontal, vertical and radial frequency, in that order, from 0 to 0.5 cycles per
/// pixel. One thread at a time.
class frame_profiles {
public:
    frame_profiles(std::size_t width, std::size_t height);

    /// Takes the centred spectrum, as height × width powers.
    void measure(std::span<const float> power);

    [[nodiscard]] frequency_grid grid(std::size_t profile) const;
    [[nodiscard]] std::span<const float> power(std::size_t profile) const { return profiles_.at(profile).means; }

private:
    struct profile {
        /// With a value for each bin from DC up, along a side of this length.
        explicit profile(std::size_t length);

        std::size_t side;
        /// The extra last entry takes the corners, which lie outside every whole ring.
        std::vector<double> sums;
        std::vector<double> counts;
        std::vector<float> means;
    };

    /// Adds up value_at(row, column) in each profile's sums.
    template <class Value>
    void add_up(Value value_at);

    std::array<profile, 3> profiles_;
    /// The ring of each bin in one quadrant.
    std::vector<std::uint16_t> rings_;
};

}  // namespace kfft::render
