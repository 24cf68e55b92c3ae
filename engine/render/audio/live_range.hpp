#pragma once

#include "render/chart/auto_range.hpp"

#include <vector>

namespace kfft::render {

/// The automatic range of a live view. It moves with the stream's time, so painting and the frame rate change nothing.
/// One thread at a time.
class live_range {
public:
    /// It fits the levels of the last `memory` seconds.
    live_range(const range_fit& fit, double memory);

    void clear();
    /// Goes on from where another has got to.
    void adopt(const live_range& earlier);
    /// Takes powers that show at this time.
    void add(std::span<const float> powers, double time);

    /// Nothing until there has been some sound.
    [[nodiscard]] std::optional<value_range> range() const { return glide_.range(); }

private:
    [[nodiscard]] level_census& stretch(std::int64_t slot);

    range_fit fit_;
    double stretch_duration_;
    /// A ring, with the levels of one stretch of time in each.
    std::vector<level_census> stretches_;
    range_glide glide_;
    double time_ = 0;
    double next_look_ = 0;
};

}  // namespace kfft::render
