#pragma once

#include "common/float_lanes.hpp"

#include <algorithm>
#include <cstdint>

namespace kfft::detail {

/// The latest samples of a stream, by their numbers in it. Finite values can be read for `slack` samples on either side
/// of them, which lets a kernel multiply those by 0.
class sample_line {
public:
    explicit sample_line(std::size_t slack) : slack_((slack + 15) / 16 * 16), samples_(2 * slack_) {}

    /// Empties the line. The next sample has this number.
    void restart(std::int64_t first) { first_ = end_ = first; }

    /// Gives the place of `count` more samples, for the caller to write.
    [[nodiscard]] float* extend(std::size_t count) {
        end_ += static_cast<std::int64_t>(count);
        samples_.resize(std::max(samples_.size(), static_cast<std::size_t>(end_ - first_) + 2 * slack_));
        return at(end_) - count;
    }

    void add_silence(std::size_t count) { std::fill_n(extend(count), count, 0.0F); }

    void drop_before(std::int64_t number) {
        number = std::min(number, end_);
        if (number <= first_)
            return;
        std::copy(at(number), at(end_), at(first_));
        first_ = number;
    }

    [[nodiscard]] float* at(std::int64_t number) { return samples_.data() + slack_ + (number - first_); }
    [[nodiscard]] std::int64_t first() const { return first_; }
    [[nodiscard]] std::int64_t end() const { return end_; }

private:
    std::size_t slack_;
    aligned_floats samples_;
    std::int64_t first_ = 0;
    std::int64_t end_ = 0;
};

}  // namespace kfft::detail
