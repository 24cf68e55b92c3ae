#pragma once

#include "video/readout.hpp"

#include <array>
#include <span>

namespace kfft::detail::video {

/// A frame's mean power at each horizontal, vertical and radial frequency, in that order, from 0 to 0.5 cycles per
/// pixel. The backend adds them up, so only the means leave a device. A part for readouts; one thread at a time.
class KFFT_EXPORT profiles {
public:
    static constexpr std::size_t count = 3;

    profiles(std::size_t width, std::size_t height);

    /// Value i of a profile lies at i / side() cycles per pixel.
    [[nodiscard]] std::size_t side(std::size_t profile) const { return sides_.at(profile); }
    [[nodiscard]] std::size_t size(std::size_t profile) const { return side(profile) / 2 + 1; }

    void prepare(const workplace&);
    void start(spectrum& frame, unsigned slot) { frame.mean_power(means_of(slot)); }
    /// Valid until the slot starts again.
    [[nodiscard]] std::array<std::span<const float>, count> finish(unsigned slot);

private:
    /// The last group takes the corners, which lie outside every whole ring.
    [[nodiscard]] std::size_t group_count() const { return size(0) + size(1) + size(2) + 1; }
    [[nodiscard]] float* means_of(unsigned slot) const;

    std::array<std::size_t, count> sides_;
    std::unique_ptr<memory_block> means_;
};

}  // namespace kfft::detail::video
