#pragma once

#include "c/handle.hpp"

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

namespace kfft::detail::c {

/// Results that wait to be read, in rows of one size. Its memory follows the most that has waited.
class row_queue {
public:
    explicit row_queue(std::size_t row_size) : row_size_(row_size) {}

    void add(std::span<const float> rows) { values_.insert(values_.end(), rows.begin(), rows.end()); }
    [[nodiscard]] std::size_t size() const { return (values_.size() - taken_) / row_size_; }
    void clear() {
        values_.clear();
        taken_ = 0;
    }

    /// Moves up to `most` rows, and returns their count.
    std::size_t take(float* out, std::size_t most) {
        const std::size_t count = std::min(most, size());
        if (count == 0)
            return 0;
        std::copy_n(&values_[taken_], count * row_size_, required(out, "the place for the results"));
        taken_ += count * row_size_;
        if (2 * taken_ >= values_.size())
            values_.erase(values_.begin(), values_.begin() + static_cast<std::ptrdiff_t>(std::exchange(taken_, 0)));
        return count;
    }

private:
    std::size_t row_size_;
    std::vector<float> values_;
    /// How many of those have been read.
    std::size_t taken_ = 0;
};

}  // namespace kfft::detail::c
