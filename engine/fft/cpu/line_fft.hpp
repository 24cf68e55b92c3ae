#pragma once

#include "fft/cpu/aligned_buffer.hpp"
#include "fft/cpu/instruction_set.hpp"

#include <memory>

namespace kfft::detail::cpu {

/// The forward complex transform of one length, on which every other CPU transform is built. It owns its scratch
/// and shares its tables. One thread at a time.
template <class Real>
class line_fft {
public:
    virtual ~line_fft() = default;

    /// Reads interleaved numbers; the output may be the input. `weights` is null unless takes_weights().
    virtual void forward(const Real* in, const Real* weights, simd::complex_array<Real> out) = 0;
    /// The width of the vectors that it works in.
    [[nodiscard]] virtual std::size_t lanes() const = 0;
    /// Whether it can multiply each input Real by a weight as it reads it.
    [[nodiscard]] virtual bool takes_weights() const { return false; }
};

/// `interleaved` tells which form of output to plan for; both always work.
template <class Real>
[[nodiscard]] std::unique_ptr<line_fft<Real>> make_line_fft(const instruction_set&, std::size_t n, bool interleaved,
                                                            unsigned threads);

/// Room for complex numbers in two arrays.
template <class Real>
class split_buffer {
public:
    split_buffer() = default;
    explicit split_buffer(std::size_t count) : offset_(skewed<Real>(count)), memory_(2 * offset_) {}

    [[nodiscard]] simd::complex_array<Real> write() const { return {memory_.data(), memory_.data() + offset_}; }
    [[nodiscard]] simd::complex_array<const Real> read() const { return {memory_.data(), memory_.data() + offset_}; }
    /// With real and imaginary parts exchanged. Exchanging them before and after a transform inverts it.
    [[nodiscard]] simd::complex_array<const Real> read_swapped() const { return {read().im, read().re}; }

    void set(std::size_t index, std::complex<long double> value) const {
        memory_[index] = static_cast<Real>(value.real());
        memory_[offset_ + index] = static_cast<Real>(value.imag());
    }

private:
    std::size_t offset_ = 0;
    aligned_buffer<Real> memory_;
};

template <class Real>
[[nodiscard]] simd::complex_array<Real> advanced(simd::complex_array<Real> array, std::size_t count) {
    if (array.im == nullptr)
        return {array.re + 2 * count, nullptr};
    return {array.re + count, array.im + count};
}

/// Where the vector meant for `position` starts, so that the last one ends at `count`. The kernels do the same.
[[nodiscard]] constexpr std::size_t pulled_back(std::size_t position, std::size_t lanes, std::size_t count) {
    return count < lanes ? 0 : std::min(position, count - lanes);
}

}  // namespace kfft::detail::cpu
