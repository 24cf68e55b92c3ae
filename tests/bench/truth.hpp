#pragma once

#include "bench/contender.hpp"

namespace kfft::bench {

/// The right answer in long double: all of it if FFTW's long-double build is installed, else a seeded sample of bins
/// summed from the definition.
class truth {
public:
    truth(const workload&, const std::vector<double>& input);

    /// The relative L2 error of a result; for decibels, that of the magnitudes.
    [[nodiscard]] double error_of(const std::vector<double>& result) const;

private:
    bool decibels_;
    /// Which complex numbers (or levels) of a result are known, and their values.
    std::vector<std::size_t> places_;
    std::vector<std::complex<long double>> values_;
};

}  // namespace kfft::bench
