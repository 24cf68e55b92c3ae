#pragma once

#include <kfft/backend.hpp>
#include <kfft/detail/transform.hpp>
#include <kfft/tensor.hpp>

#include <memory>
#include <span>
#include <utility>

namespace kfft {

/// A complex transform of one shape, from engine::make_plan. It runs with no allocation, lock or look-up, may outlive
/// its engine, and serves one thread at a time.
template <class T>
class plan {
public:
    /// In place. The view has the plan's columns, and the rows of its whole batch.
    void execute(tensor::view<T> data, direction way = direction::forward) {
        detail::check_size("rows", data.rows(), shape_.all_rows());
        detail::check_size("columns", data.cols(), shape_.cols);
        transform_->run(data.data(), way);
    }

    [[nodiscard]] std::size_t rows() const { return shape_.rows; }
    [[nodiscard]] std::size_t cols() const { return shape_.cols; }

private:
    template <complex_number Element, fft_backend Backend>
    friend class engine;

    plan(plan_shape size, std::unique_ptr<detail::complex_transform<typename T::value_type>> transform)
        : shape_(size), transform_(std::move(transform)) {}

    plan_shape shape_;
    std::unique_ptr<detail::complex_transform<typename T::value_type>> transform_;
};

/// As plan, between rows of cols real samples and rows of cols / 2 + 1 bins, which must not overlap.
template <class T>
class real_plan {
public:
    using real_type = typename T::value_type;

    void forward(std::span<const real_type> samples, std::span<T> bins) {
        check(samples.size(), bins.size());
        transform_->forward(samples.data(), bins.data());
    }

    /// Leaves the bins as they are, and ignores the imaginary parts that a real signal cannot have.
    void inverse(std::span<const T> bins, std::span<real_type> samples) {
        check(samples.size(), bins.size());
        transform_->inverse(bins.data(), samples.data());
    }

    [[nodiscard]] std::size_t rows() const { return shape_.rows; }
    [[nodiscard]] std::size_t cols() const { return shape_.cols; }
    [[nodiscard]] std::size_t bin_count() const { return shape_.half_size(); }

private:
    template <complex_number Element, fft_backend Backend>
    friend class engine;

    real_plan(plan_shape size, std::unique_ptr<detail::real_transform<real_type>> transform)
        : shape_(size), transform_(std::move(transform)) {}

    void check(std::size_t samples, std::size_t bins) const {
        detail::check_size("samples", samples, shape_.size());
        detail::check_size("bins", bins, shape_.half_size());
    }

    plan_shape shape_;
    std::unique_ptr<detail::real_transform<real_type>> transform_;
};

}  // namespace kfft
