#pragma once

#include <kfft/backend.hpp>
#include <kfft/detail/adapters.hpp>
#include <kfft/plan.hpp>

namespace kfft {

/// Fourier transforms of any size on one backend. Safe to share between threads if the backend is, as kfft's own are.
template <complex_number T, fft_backend Backend = backend::automatic<T>>
class engine {
    static_assert(std::same_as<typename Backend::allocator_type::value_type, T>, "the backend is for another type");

public:
    using backend_type = Backend;
    using allocator_type = typename Backend::allocator_type;

    /// Each throws backend_error if the backend cannot run here.
    engine() : backend_(std::make_shared<Backend>()) {}
    explicit engine(const engine_options& options) requires std::constructible_from<Backend, engine_options>
        : backend_(std::make_shared<Backend>(options)) {}
    explicit engine(Backend backend) : backend_(std::make_shared<Backend>(std::move(backend))) {}

    engine(const engine&) = delete;
    engine& operator=(const engine&) = delete;
    engine(engine&&) noexcept = default;
    engine& operator=(engine&&) noexcept = default;
    ~engine() = default;

    /// Transforms each row in place.
    void transform_1d(tensor::view<T> data, direction way = direction::forward) const {
        if constexpr (is_own)
            backend_->transform_1d(data, way);
        else
            for (std::size_t row = 0; row < data.rows() && data.cols() != 0; ++row)
                backend_->transform_1d(tensor::view<T>{data.row(row)}, way);
    }

    /// Transforms along both axes in place.
    void transform_2d(tensor::view<T> data, direction way = direction::forward) const {
        if (data.size() != 0)
            backend_->transform_2d(data, way);
    }

    [[nodiscard]] plan<T> make_plan(std::size_t length) const { return make_plan_2d(1, length); }
    [[nodiscard]] plan<T> make_plan_2d(std::size_t rows, std::size_t cols) const { return make_plan({rows, cols}); }
    [[nodiscard]] plan<T> make_plan(plan_shape size) const {
        if constexpr (is_own)
            return {size, backend_->make_complex(size)};
        else
            return {size, std::make_unique<detail::complex_adapter<T, Backend>>(backend_, size)};
    }

    [[nodiscard]] real_plan<T> make_real_plan(std::size_t length) const { return make_real_plan_2d(1, length); }
    [[nodiscard]] real_plan<T> make_real_plan_2d(std::size_t rows, std::size_t cols) const {
        return make_real_plan({rows, cols});
    }
    [[nodiscard]] real_plan<T> make_real_plan(plan_shape size) const {
        if constexpr (is_own)
            return {size, backend_->make_real(size)};
        else
            return {size, std::make_unique<detail::real_adapter<T, Backend>>(backend_, size)};
    }

    [[nodiscard]] const Backend& backend() const { return *backend_; }

private:
    /// A class that derives from one of kfft's backends is the user's once it has a transform_1d of its own.
    static constexpr bool is_own = requires {
        requires std::same_as<decltype(&Backend::transform_1d), decltype(&kfft::backend::dynamic<T>::transform_1d)>;
    };

    std::shared_ptr<Backend> backend_;
};

}  // namespace kfft
