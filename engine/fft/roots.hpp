#pragma once

#include <complex>
#include <cstddef>
#include <vector>

namespace kfft::detail {

/// The n-th roots of unity in long double, from two tables of about √n entries. Immutable.
class unit_roots {
public:
    explicit unit_roots(std::size_t n);

    /// e^(-2πi·k/n), for any k.
    [[nodiscard]] std::complex<long double> operator[](std::size_t k) const {
        if (k >= n_)
            k %= n_;
        const auto a = coarse_[k >> fine_bits_];
        const auto b = fine_[k & (fine_.size() - 1)];
        return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
    }

private:
    std::size_t n_;
    unsigned fine_bits_ = 0;
    std::vector<std::complex<long double>> fine_;
    std::vector<std::complex<long double>> coarse_;
};

}  // namespace kfft::detail
