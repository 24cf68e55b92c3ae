#pragma once

#include "fft/vector_math.hpp"
#include "render/chart/axis.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

namespace kfft::render {

/// Cells of equal width along a frequency axis: bins, bands, or a panel's pixels.
struct frequency_grid {
    axis extent{};
    std::size_t size = 1;
    /// Whether a value holds across its cell, as a band's does, or is a sample of a smooth curve.
    bool stepped = false;

    friend bool operator==(const frequency_grid&, const frequency_grid&) = default;
};

/// The power that lies a share of the way from one power to another in decibels. A float's bits are its logarithm to
/// within 0.3 dB, and the two ends come out exact.
[[nodiscard]] inline float power_between(float from, float to, float share) {
    const auto start = std::bit_cast<std::int32_t>(std::max(from, detail::power_floor));
    const auto end = std::bit_cast<std::int32_t>(std::max(to, detail::power_floor));
    return std::bit_cast<float>(start + static_cast<std::int32_t>(share * static_cast<float>(end - start)));
}

/// Moves values from one grid to another. Cells that share a cell give their maximum, so a peak keeps its height;
/// cells outside the source are silent. Phases are picked, never combined. Immutable.
class regridder {
public:
    regridder(const frequency_grid& from, const frequency_grid& to, bool phase);

    /// Both hold `panels` runs of values, one after the other.
    void apply(const float* from, float* to, std::size_t panels = 1) const;
    /// Whether apply() would only copy.
    [[nodiscard]] bool is_identity() const { return identity_; }

private:
    /// The highest of `count` values from `first` on, or with a count of 0, `share` of the way to the next.
    struct recipe {
        std::uint32_t first;
        std::uint32_t count;
        float share;
    };

    bool identity_;
    std::size_t from_size_;
    std::size_t to_size_;
    /// The cells below this one are silent, and so are those after the last recipe.
    std::size_t first_cell_ = 0;
    std::vector<recipe> recipes_;
};

}  // namespace kfft::render
