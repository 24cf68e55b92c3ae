#pragma once

#include "c/handle.hpp"

#include <algorithm>
#include <deque>
#include <span>

namespace kfft::detail::c {

/// Results that wait to be read, in rows of one size. Its memory follows what is waiting.
class row_queue {
public:
    explicit row_queue(std::size_t row_size) : row_size_(row_size) {}

    void add(std::span<const float> rows) { values_.insert(values_.end(), rows.begin(), rows.end()); }
    [[nodiscard]] std::size_t size() const { return values_.size() / row_size_; }
    void clear() { values_.clear(); }

    /// Moves up to `most` rows, and returns their count.
    std::size_t take(float* out, std::size_t most) {
        const std::size_t count = std::min(most, size());
        if (count == 0)
            return 0;
        const auto end = values_.begin() + static_cast<std::ptrdiff_t>(count * row_size_);
        std::copy(values_.begin(), end, required(out, "the place for the results"));
        values_.erase(values_.begin(), end);
        return count;
    }

private:
    std::size_t row_size_;
    std::deque<float> values_;
};

}  // namespace kfft::detail::c
