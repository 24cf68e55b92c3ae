#pragma once

#include <algorithm>
#include <cmath>
#include <span>

namespace kfft::detail {

/// A gain that follows its target with no click. Two lags in a row keep even its slope unbroken, however often the
/// target moves, and gains whose targets add up to 1 do so too. It is 90% of the way after 20 ms.
class glide {
public:
    glide(double rate, double value) : pace_(1 / std::max(0.005 * rate, 16.0)) { jump_to(value); }

    void aim_at(double target) { target_ = target; }
    void jump_to(double value) { target_ = ahead_ = value_ = value; }

    [[nodiscard]] bool is_moving() const { return value_ != target_ || ahead_ != target_; }
    [[nodiscard]] float value() const { return static_cast<float>(value_); }
    [[nodiscard]] bool is_off() const { return value_ == 0 && !is_moving(); }

    /// Writes the gains of the next samples.
    void fill(std::span<float> gains) {
        const double near = 1e-7 * (target_ != 0 ? target_ : 1);
        for (float& gain : gains) {
            ahead_ += pace_ * (target_ - ahead_);
            value_ += pace_ * (ahead_ - value_);
            if (std::abs(target_ - ahead_) + std::abs(target_ - value_) < near)
                jump_to(target_);
            gain = value();
        }
    }

private:
    double pace_;
    double target_ = 0;
    double ahead_ = 0;
    double value_ = 0;
};

}  // namespace kfft::detail
