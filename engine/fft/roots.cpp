#include "fft/roots.hpp"

#include <numbers>

namespace kfft::detail {
namespace {

/// Reduces the angle in integers first, so that roots on the axes are exact.
std::complex<long double> exact_root(std::size_t k, std::size_t n) {
    const std::size_t quarter = (8 * k + n) / (2 * n);
    const long double rest = static_cast<long double>(4 * k) - static_cast<long double>(quarter * n);
    const long double angle = std::numbers::pi_v<long double> / 2 * rest / static_cast<long double>(n);
    const long double c = std::cos(angle);
    const long double s = std::sin(angle);
    switch (quarter % 4) {
    case 0: return {c, -s};
    case 1: return {-s, -c};
    case 2: return {-c, s};
    default: return {s, c};
    }
}

}  // namespace

unit_roots::unit_roots(std::size_t n) : n_(n) {
    while ((std::size_t{1} << (2 * fine_bits_)) < n)
        ++fine_bits_;
    const std::size_t step = std::size_t{1} << fine_bits_;
    for (std::size_t k = 0; k < step; ++k)
        fine_.push_back(exact_root(k, n));
    for (std::size_t k = 0; k < n; k += step)
        coarse_.push_back(exact_root(k, n));
}

}  // namespace kfft::detail
