#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

namespace kfft::detail {

/// The share of earlier power that is left after `elapsed` seconds.
[[nodiscard]] inline double decay(double elapsed, double time_constant) {
    return time_constant > 0 ? std::exp(-std::max(elapsed, 0.0) / time_constant) : 0;
}

/// Exponential smoothing of power from frame to frame, starting from silence. One thread at a time.
class smoother {
public:
    /// Both times are in seconds; a time constant of 0 changes nothing.
    smoother(std::size_t size, double frame_time, double time_constant)
        : keep_(decay(frame_time, time_constant)), earlier_(time_constant > 0 ? size : 0) {}

    /// Both the old and the new time constant are above 0, or neither is.
    void set_time_constant(double frame_time, double time_constant) { keep_ = decay(frame_time, time_constant); }

    /// Takes whole frames.
    void apply(std::span<float> frames) {
        for (; !earlier_.empty() && !frames.empty(); frames = frames.subspan(earlier_.size()))
            for (std::size_t i = 0; i < earlier_.size(); ++i) {
                earlier_[i] = keep_ * earlier_[i] + (1 - keep_) * frames[i];
                frames[i] = static_cast<float>(earlier_[i]);
            }
    }
    void reset() { std::fill(earlier_.begin(), earlier_.end(), 0.0); }

private:
    double keep_;
    /// Doubles, because with a short hop a float would lose each step in rounding.
    std::vector<double> earlier_;
};

}  // namespace kfft::detail
