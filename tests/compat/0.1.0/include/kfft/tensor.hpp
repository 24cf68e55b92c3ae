#pragma once

#include <kfft/error.hpp>

#include <cstddef>
#include <span>
#include <string>

namespace kfft::tensor {

/// Rows and columns over memory that someone else owns, row after row with no gaps. A line is one row.
template <class T>
class view {
public:
    view(std::span<T> elements) : elements_(elements), rows_(1), cols_(elements.size()) {}

    view(std::span<T> elements, std::size_t rows, std::size_t cols) : elements_(elements), rows_(rows), cols_(cols) {
        const bool fits = cols == 0 ? elements.empty() : elements.size() % cols == 0 && elements.size() / cols == rows;
        if (!fits)
            throw error("a view of " + std::to_string(rows) + " rows and " + std::to_string(cols) +
                        " columns does not match its " + std::to_string(elements.size()) + " elements");
    }

    [[nodiscard]] T* data() const { return elements_.data(); }
    [[nodiscard]] std::size_t size() const { return elements_.size(); }
    [[nodiscard]] std::size_t rows() const { return rows_; }
    [[nodiscard]] std::size_t cols() const { return cols_; }
    [[nodiscard]] std::span<T> row(std::size_t index) const { return elements_.subspan(index * cols_, cols_); }

    T& operator[](std::size_t index) const { return elements_[index]; }
    T& operator()(std::size_t row, std::size_t col) const { return elements_[row * cols_ + col]; }
    [[nodiscard]] auto begin() const { return elements_.begin(); }
    [[nodiscard]] auto end() const { return elements_.end(); }

private:
    std::span<T> elements_;
    std::size_t rows_;
    std::size_t cols_;
};

}  // namespace kfft::tensor
