#pragma once

#include "video/readout.hpp"

#include <array>
#include <span>
#include <vector>

namespace kfft::detail::video {

/// A frame's mean power at each horizontal, vertical and radial frequency, in that order, from 0 to 0.5 cycles per
/// pixel. The backend adds them up, so only the means leave a device. A part for readouts; one thread at a time.
class KFFT_EXPORT profiles {
public:
    static constexpr std::size_t count = 3;
    static constexpr std::size_t radial = 2;
    /// Detail is fine from this many cycles per pixel on.
    static constexpr double fine_frequency = 1.0 / 8;

    struct reading {
        std::array<std::span<const float>, count> curves;
        /// The share of all the power that lies in fine detail; 0 if there is no power.
        double fine_share = 0;
    };

    profiles(std::size_t width, std::size_t height);

    /// Value i of a profile lies at i / side() cycles per pixel.
    [[nodiscard]] std::size_t side(std::size_t profile) const { return sides_.at(profile); }
    [[nodiscard]] std::size_t size(std::size_t profile) const { return side(profile) / 2 + 1; }

    void prepare(const workplace&);
    void start(spectrum& frame, unsigned slot) { frame.mean_power(means_of(slot)); }
    /// Valid until the slot starts again.
    [[nodiscard]] reading finish(unsigned slot);

private:
    /// One ring is split where fine detail starts, and a last group takes the corners, outside every whole ring.
    [[nodiscard]] std::size_t group_count() const { return size(0) + size(1) + size(2) + 2; }
    [[nodiscard]] float* means_of(unsigned slot) const;

    std::array<std::size_t, count> sides_;
    /// How many bins each group of the rings has.
    std::vector<double> ring_counts_;
    std::unique_ptr<memory_block> means_;
};

}  // namespace kfft::detail::video
