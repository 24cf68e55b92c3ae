// Plans for a user's own backend, which offers only transform_1d and transform_2d. Not for direct use.
#pragma once

#include <kfft/backend.hpp>

#include <algorithm>
#include <new>
#include <utility>
#include <vector>

namespace kfft::detail {

template <class T, class Backend>
class complex_adapter final : public complex_transform<typename T::value_type> {
public:
    complex_adapter(std::shared_ptr<Backend> backend, shape size) : backend_(std::move(backend)), shape_(size) {
        check_shape(size);
    }

    void run(T* data, direction way) override {
        const std::size_t count = shape_.rows * shape_.cols;
        for (std::size_t index = 0; index < shape_.batch; ++index) {
            const tensor::view<T> view{std::span(data + index * count, count), shape_.rows, shape_.cols};
            if (shape_.rows == 1)
                backend_->transform_1d(view, way);
            else
                backend_->transform_2d(view, way);
        }
    }

private:
    std::shared_ptr<Backend> backend_;
    shape shape_;
};

template <class T, class Backend>
class real_adapter final : public real_transform<typename T::value_type> {
public:
    using real_type = typename T::value_type;

    real_adapter(std::shared_ptr<Backend> backend, shape size)
        : complex_(std::move(backend), size), shape_(size), half_(size.cols / 2 + 1) {
        try {
            full_.resize(size.size());
        } catch (const std::bad_alloc&) {
            throw_out_of_memory(size);
        }
    }

    void forward(const real_type* samples, T* bins) override {
        std::copy_n(samples, full_.size(), full_.begin());
        complex_.run(full_.data(), direction::forward);
        for (std::size_t row = 0; row < shape_.all_rows(); ++row)
            std::copy_n(full_.data() + row * shape_.cols, half_, bins + row * half_);
    }

    void inverse(const T* bins, real_type* samples) override {
        for (std::size_t row = 0; row < shape_.all_rows(); ++row) {
            const std::size_t within = row % shape_.rows;
            const T* mirror = bins + (row - within + (shape_.rows - within) % shape_.rows) * half_;
            for (std::size_t col = 0; col < shape_.cols; ++col)
                full_[row * shape_.cols + col] =
                    col < half_ ? bins[row * half_ + col] : std::conj(mirror[shape_.cols - col]);
        }
        complex_.run(full_.data(), direction::inverse);
        std::transform(full_.begin(), full_.end(), samples, [](T value) { return value.real(); });
    }

private:
    complex_adapter<T, Backend> complex_;
    shape shape_;
    std::size_t half_;
    std::vector<T, typename Backend::allocator_type> full_;
};

}  // namespace kfft::detail
