// The shape of a plan, and the type-erased layer under it, which is not for direct use.
#pragma once

#include <kfft/options.hpp>

#include <complex>
#include <cstddef>
#include <memory>

namespace kfft {

/// What a plan transforms: `batch` arrays of rows × cols, each by itself, which follow each other with no gaps. A line
/// is one row.
struct plan_shape {
    std::size_t rows = 1;
    std::size_t cols = 1;
    std::size_t batch = 1;

    // These count the whole batch.
    [[nodiscard]] std::size_t all_rows() const { return batch * rows; }
    [[nodiscard]] std::size_t size() const { return all_rows() * cols; }
    /// The count of bins that real input has.
    [[nodiscard]] std::size_t half_size() const { return all_rows() * (cols / 2 + 1); }
    friend auto operator<=>(const plan_shape&, const plan_shape&) = default;  // NOLINT(modernize-use-nullptr)
};

}  // namespace kfft

namespace kfft::detail {

using shape = plan_shape;

/// Throws kfft::error for a shape that is empty or too large.
KFFT_EXPORT void check_shape(shape size);
[[noreturn]] KFFT_EXPORT void throw_out_of_memory(shape size);
[[noreturn]] KFFT_EXPORT void throw_size_mismatch(const char* what, std::size_t given, std::size_t planned);

inline void check_size(const char* what, std::size_t given, std::size_t planned) {
    if (given != planned)
        throw_size_mismatch(what, given, planned);
}

/// Transforms each array of one shape along both axes, at any alignment. Runs with no allocation; one thread at a time.
template <class Real>
class KFFT_EXPORT complex_transform {
public:
    virtual ~complex_transform() = default;
    virtual void run(std::complex<Real>* data, direction way) = 0;
};

/// As complex_transform, between size() samples and half_size() bins. The input is left as it was.
template <class Real>
class KFFT_EXPORT real_transform {
public:
    virtual ~real_transform() = default;
    virtual void forward(const Real* samples, std::complex<Real>* bins) = 0;
    /// Ignores the imaginary parts that a real signal cannot have.
    virtual void inverse(const std::complex<Real>* bins, Real* samples) = 0;
};

}  // namespace kfft::detail
