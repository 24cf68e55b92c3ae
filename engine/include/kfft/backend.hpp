#pragma once

#include <kfft/detail/transform.hpp>
#include <kfft/options.hpp>
#include <kfft/tensor.hpp>

#include <complex>
#include <concepts>
#include <memory>
#include <new>
#include <string>

namespace kfft {

template <class T>
concept complex_number = std::same_as<T, std::complex<float>> || std::same_as<T, std::complex<double>>;

/// Aligns to a cache line. Any alignment works, but this one is the fastest.
template <class T>
struct aligned_allocator {
    using value_type = T;
    static constexpr std::align_val_t alignment{64};

    aligned_allocator() = default;
    template <class Other>
    aligned_allocator(const aligned_allocator<Other>&) noexcept {}

    [[nodiscard]] T* allocate(std::size_t count) {
        return static_cast<T*>(::operator new(count * sizeof(T), alignment));
    }
    void deallocate(T* memory, std::size_t) noexcept { ::operator delete(memory, alignment); }
    friend bool operator==(const aligned_allocator&, const aligned_allocator&) = default;
};

/// What an engine needs of a backend. Both transforms work in place, and the inverse divides by the element count.
/// transform_1d is given one row at a time.
template <class Backend>
concept fft_backend = complex_number<typename Backend::allocator_type::value_type> &&
    requires(Backend backend, tensor::view<typename Backend::allocator_type::value_type> data, direction way) {
    backend.transform_1d(data, way);
    backend.transform_2d(data, way);
};

template <complex_number T, fft_backend Backend>
class engine;

namespace backend {

/// One of kfft's own backends, chosen at run time. Safe to share between threads; copies share their cached plans.
template <class T>
class KFFT_EXPORT dynamic {
    static_assert(complex_number<T>, "kfft transforms std::complex<float> and std::complex<double>");

public:
    using allocator_type = aligned_allocator<T>;
    using real_type = typename T::value_type;

    /// Throws backend_error if that backend cannot run here.
    explicit dynamic(backend_kind kind, const engine_options& options = {});

    /// Transforms each row.
    void transform_1d(tensor::view<T> data, direction way) const { run({1, data.cols()}, data, way); }
    void transform_2d(tensor::view<T> data, direction way) const { run({data.rows(), data.cols()}, data, way); }

    /// The backend in use and, if it has one, its device.
    [[nodiscard]] std::string description() const;

private:
    template <complex_number Element, fft_backend Backend>
    friend class kfft::engine;

    [[nodiscard]] std::unique_ptr<detail::complex_transform<real_type>> make_complex(plan_shape) const;
    [[nodiscard]] std::unique_ptr<detail::real_transform<real_type>> make_real(plan_shape) const;
    void run(plan_shape, tensor::view<T>, direction) const;

    struct state;
    std::shared_ptr<state> state_;
};

extern template class dynamic<std::complex<float>>;
extern template class dynamic<std::complex<double>>;

template <class T, backend_kind Kind>
class pinned : public dynamic<T> {
public:
    explicit pinned(const engine_options& options = {}) : dynamic<T>(Kind, options) {}
};

/// The fastest CPU path here.
template <class T>
using automatic = pinned<T, backend_kind::automatic>;
template <class T>
using software = pinned<T, backend_kind::software>;
template <class T>
using avx2 = pinned<T, backend_kind::avx2>;
template <class T>
using avx512 = pinned<T, backend_kind::avx512>;
template <class T>
using neon = pinned<T, backend_kind::neon>;
template <class T>
using opencl = pinned<T, backend_kind::opencl>;
template <class T>
using cuda = pinned<T, backend_kind::cuda>;

}  // namespace backend
}  // namespace kfft
