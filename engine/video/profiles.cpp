#include "video/profiles.hpp"

#include <algorithm>
#include <cmath>

namespace kfft::detail::video {
namespace {

/// How many bins along a side lie at this distance from DC.
double bins_at(std::size_t distance, std::size_t side) {
    return distance == 0 || 2 * distance == side ? 1 : 2;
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
            const auto nearest = std::lround(std::sqrt(x * x + y * y) * static_cast<double>(shorter));
            const std::size_t ring = std::min(static_cast<std::size_t>(nearest), size(2));
            rings.push_back(static_cast<std::uint16_t>(ring));
            for (const std::size_t group : {across, size(0) + down, size(0) + size(1) + ring})
                counts[group] += bins_at(across, width) * bins_at(down, height);
        }
    std::replace(counts.begin(), counts.end(), 0.0, 1.0);
    means_ = allocate_on_host(place.backend, place.slots * group_count() * sizeof(float));
    place.spectrum.prepare_means({rings, counts});
}

float* profiles::means_of(unsigned slot) const {
    return means_->as_rows(static_cast<std::ptrdiff_t>(group_count() * sizeof(float))).row<float>(slot);
}

std::array<std::span<const float>, profiles::count> profiles::finish(unsigned slot) {
    float* across = means_of(slot);
    float* down = across + size(0);
    float* rings = down + size(1);
    // Ring 0 is DC alone, which detrending empties, and the line would start with a dive.
    if (size(2) > 1)
        rings[0] = std::max(rings[0], rings[1]);
    return {{{across, size(0)}, {down, size(1)}, {rings, size(2)}}};
}

}  // namespace kfft::detail::video
