// The reference for every transform: long double, with no code in common with the product.
#pragma once

#include <complex>
#include <cstddef>
#include <random>
#include <vector>

namespace kfft::test {

using exact = std::complex<long double>;

/// The forward transform of a line, summed from the definition.
[[nodiscard]] std::vector<exact> dft(const std::vector<exact>& line);

/// The same along both axes of rows × (size / rows) elements.
[[nodiscard]] std::vector<exact> dft_2d(const std::vector<exact>& plane, std::size_t rows);

/// Chosen bins (row × cols + column) of the same, for sizes at which the whole would take too long.
[[nodiscard]] std::vector<exact> dft_bins(const std::vector<exact>& plane, std::size_t rows,
                                          const std::vector<std::size_t>& bins);

/// ‖actual - expected‖ / ‖expected‖.
[[nodiscard]] double relative_error(const std::vector<exact>& actual, const std::vector<exact>& expected);

/// Seeded noise in (-1, 1) that float holds exactly.
[[nodiscard]] std::vector<exact> noise(std::size_t count, unsigned seed, bool complex = true);

/// Copies between any two of Real, std::complex<Real> and exact. A Real takes the real part.
template <class To, class From>
[[nodiscard]] std::vector<To> converted(const std::vector<From>& values) {
    std::vector<To> result(values.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
        if constexpr (std::is_floating_point_v<To>)
            result[i] = static_cast<To>(values[i].real());
        else
            result[i] = To(values[i]);
    }
    return result;
}

}  // namespace kfft::test
