// Chooses how to factor a length by counting vector operations, so that planning needs no trial runs.
#pragma once

#include "fft/cpu/instruction_set.hpp"

#include <vector>

namespace kfft::detail::cpu {

/// Whether every prime factor has a codelet.
[[nodiscard]] bool is_smooth(std::size_t n);

/// The radices of a bundle's passes, first to last, for a smooth number of rows.
template <class Real>
[[nodiscard]] std::vector<std::size_t> choose_radices(const simd::kernel_set<Real>&, std::size_t rows);

/// A line as a matrix of `first` rows, whose columns are transformed first.
template <class Real>
struct line_split {
    const simd::kernel_set<Real>* kernels = nullptr;
    std::size_t first = 0;
    /// Whether the first step runs over tiles of columns (six-step) instead of being one codelet.
    bool tiled = false;
    double cost = 0;
};

/// For a smooth length. `interleaved` tells which form of output will mostly be asked for.
template <class Real>
[[nodiscard]] line_split<Real> choose_split(const instruction_set&, std::size_t n, bool interleaved);

enum class real_method { as_complex, direct, matrix, odd_rows, rader };

struct real_choice {
    real_method method = real_method::as_complex;
    /// For the methods that start with one pass over the samples, the build and the radix of that pass.
    const simd::kernel_table* build = nullptr;
    std::size_t radix = 0;
};

/// The cheapest way to transform n real samples forward.
template <class Real>
[[nodiscard]] real_choice choose_real_method(const instruction_set&, std::size_t n);

/// The smooth length that is cheapest for a convolution with that many taps, which transforms a line of length n.
template <class Real>
[[nodiscard]] std::size_t choose_padded_length(const instruction_set&, std::size_t n, std::size_t taps);

}  // namespace kfft::detail::cpu
