#include "video/frame_profiles.hpp"

#include <cmath>

namespace kfft::render {
namespace {

std::size_t distance_from_dc(std::size_t index, std::size_t length) {
    return index < length / 2 ? length / 2 - index : index - length / 2;
}

}  // namespace

frame_profiles::profile::profile(std::size_t length) : side(length), sums(length / 2 + 2), means(length / 2 + 1) {}

template <class Value>
void frame_profiles::add_up(Value value_at) {
    for (profile& each : profiles_)
        std::fill(each.sums.begin(), each.sums.end(), 0.0);
    auto& [horizontal, vertical, radial] = profiles_;
    // The lower half mirrors the upper, so the rows above DC stand for two, but for an even height's first.
    for (std::size_t row = 0; row <= vertical.side / 2; ++row) {
        const std::size_t down = distance_from_dc(row, vertical.side);
        const double weight = down == 0 || 2 * down == vertical.side ? 1 : 2;
        const std::uint16_t* rings = &rings_[down * horizontal.means.size()];
        double row_sum = 0;
        for (std::size_t column = 0; column < horizontal.side; ++column) {
            const std::size_t across = distance_from_dc(column, horizontal.side);
            const double value = weight * value_at(row, column);
            horizontal.sums[across] += value;
            radial.sums[rings[across]] += value;
            row_sum += value;
        }
        vertical.sums[down] = row_sum;
    }
}

frame_profiles::frame_profiles(std::size_t width, std::size_t height)
    : profiles_{profile(width), profile(height), profile(std::min(width, height))} {
    const profile& radial = profiles_.back();
    rings_.reserve((height / 2 + 1) * (width / 2 + 1));
    for (std::size_t down = 0; down <= height / 2; ++down)
        for (std::size_t across = 0; across <= width / 2; ++across) {
            const double x = static_cast<double>(across) / static_cast<double>(width);
            const double y = static_cast<double>(down) / static_cast<double>(height);
            const auto ring =
                static_cast<std::size_t>(std::lround(std::sqrt(x * x + y * y) * static_cast<double>(radial.side)));
            rings_.push_back(static_cast<std::uint16_t>(std::min(ring, radial.means.size())));
        }
    add_up([](std::size_t, std::size_t) { return 1.0; });
    for (profile& each : profiles_)
        each.counts = each.sums;
}

void frame_profiles::measure(std::span<const float> power) {
    add_up([&, width = profiles_.front().side](std::size_t row, std::size_t column) {
        return power[row * width + column];
    });
    for (profile& each : profiles_)
        for (std::size_t i = 0; i < each.means.size(); ++i)
            each.means[i] = static_cast<float>(each.sums[i] / each.counts[i]);
    // Ring 0 is DC alone, which detrending empties, and the line would start with a dive.
    if (std::vector<float>& rings = profiles_.back().means; rings.size() > 1)
        rings[0] = std::max(rings[0], rings[1]);
}

frequency_grid frame_profiles::grid(std::size_t index) const {
    const profile& chosen = profiles_.at(index);
    const double step = 1 / static_cast<double>(chosen.side);
    const std::size_t size = chosen.means.size();
    return {{quantity::cycles_per_pixel, -step / 2, (static_cast<double>(size) - 0.5) * step}, size};
}

}  // namespace kfft::render
