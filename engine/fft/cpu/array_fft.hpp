#pragma once

#include "fft/cpu/aligned_buffer.hpp"
#include "fft/cpu/instruction_set.hpp"

#include <kfft/detail/transform.hpp>

#include <memory>

namespace kfft::detail::cpu {

enum class array_kind { complex, from_real, to_real };

/// The complex numbers in a row of this many points, on a side that is not real.
[[nodiscard]] constexpr std::size_t bins_of(array_kind kind, std::size_t length) {
    return kind == array_kind::complex ? length : length / 2 + 1;
}

/// The memory is batch × rows × cols × channels, with no gaps, and each channel is transformed by itself.
struct array_shape : shape {
    std::size_t channels = 1;
};

template <class Real>
class axis_fft;

/// Transforms a batch of lines or planes, at any alignment. It runs with no allocation, and its results do not depend
/// on the count of threads. One calling thread at a time.
template <class Real>
class array_fft {
public:
    array_fft(const instruction_set&, array_kind, array_shape, unsigned threads);
    ~array_fft();

    /// The input is left as it was, unless a complex array is its own output. The results are multiplied by `scale`,
    /// and those of the inverse divided by rows × cols. A real kind has only one direction.
    void run(const Real* in, Real* out, direction, Real scale = 1);

private:
    std::unique_ptr<axis_fft<Real>> across_;
    /// Null for lines, and where the other takes both axes.
    std::unique_ptr<axis_fft<Real>> down_;
    /// Between the two, for planes that become real.
    aligned_buffer<Real> halfway_;
};

}  // namespace kfft::detail::cpu
