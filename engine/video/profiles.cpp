#include "video/profiles.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace kfft::detail::video {
namespace {

/// How many bins along a side lie at this distance from DC.
double bins_at(std::size_t distance, std::size_t side) {
    return distance == 0 || 2 * distance == side ? 1 : 2;
}

std::size_t ring_at(double frequency, std::size_t side) {
    return static_cast<std::size_t>(std::lround(frequency * static_cast<double>(side)));
}

}  // namespace

profiles::profiles(std::size_t width, std::size_t height) : sides_{width, height, std::min(width, height)} {}

void profiles::prepare(const workplace& place) {
    const auto [width, height, shorter] = sides_;
    std::vector<std::uint16_t> rings;
    rings.reserve(size(0) * size(1));
    std::vector<double> counts(group_count());
    for (std::size_t down = 0; down < size(1); ++down)
        for (std::size_t across = 0; across < size(0); ++across) {
            const double x = static_cast<double>(across) / static_cast<double>(width);
            const double y = static_cast<double>(down) / static_cast<double>(height);
            const double distance = std::sqrt(x * x + y * y);
            const std::size_t ring = std::min(ring_at(distance, shorter), size(2)) + (distance >= fine_frequency);
            rings.push_back(static_cast<std::uint16_t>(ring));
            for (const std::size_t group : {across, size(0) + down, size(0) + size(1) + ring})
                counts[group] += bins_at(across, width) * bins_at(down, height);
        }
    ring_counts_.assign(&counts[size(0) + size(1)], counts.data() + counts.size());
    std::replace(counts.begin(), counts.end(), 0.0, 1.0);
    means_ = allocate_on_host(place.backend, place.slots * group_count() * sizeof(float));
    place.spectrum.prepare_means({rings, counts});
}

float* profiles::means_of(unsigned slot) const {
    return means_->as_rows(static_cast<std::ptrdiff_t>(group_count() * sizeof(float))).row<float>(slot);
}

profiles::reading profiles::finish(unsigned slot) {
    float* across = means_of(slot);
    float* down = across + size(0);
    float* rings = down + size(1);
    const std::size_t split = ring_at(fine_frequency, side(2));
    const auto power_in = [&](std::size_t first, std::size_t end) {
        return std::inner_product(rings + first, rings + end, &ring_counts_[first], 0.0);
    };
    const double fine = power_in(split + 1, ring_counts_.size());
    const double all = power_in(0, split + 1) + fine;
    rings[split] = static_cast<float>(power_in(split, split + 2) / (ring_counts_[split] + ring_counts_[split + 1]));
    std::copy(rings + split + 2, rings + ring_counts_.size(), rings + split + 1);
    // Ring 0 is DC alone, which detrending empties, and the line would start with a dive.
    if (size(2) > 1)
        rings[0] = std::max(rings[0], rings[1]);
    return {{{{across, size(0)}, {down, size(1)}, {rings, size(2)}}}, all > 0 ? fine / all : 0};
}

}  // namespace kfft::detail::video
