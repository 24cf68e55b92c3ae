#include "bench/truth.hpp"

#include "support/exact_dft.hpp"

#include <numbers>
#include <numeric>

#ifdef KFFT_HAVE_FFTWL
#include <fftw3.h>
#endif

namespace kfft::bench {
namespace {

using std::size_t;
using test::exact;

/// Replaces a plane with some of its bins, in columns below `wanted_cols`, and returns their indices.
std::vector<size_t> transform(std::vector<exact>& plane, size_t rows, size_t wanted_cols) {
    const size_t cols = plane.size() / rows;
    std::vector<size_t> bins;
#ifdef KFFT_HAVE_FFTWL
    auto* data = reinterpret_cast<fftwl_complex*>(plane.data());
    fftwl_plan plan =
        fftwl_plan_dft_2d(static_cast<int>(rows), static_cast<int>(cols), data, data, FFTW_FORWARD, FFTW_ESTIMATE);
    fftwl_execute(plan);
    fftwl_destroy_plan(plan);
    for (size_t bin = 0; bin < rows * cols; ++bin) {
        if (bin % cols < wanted_cols) {
            plane[bins.size()] = plane[bin];
            bins.push_back(bin);
        }
    }
    plane.resize(bins.size());
#else
    std::mt19937 random(1);
    bins.resize(std::clamp<size_t>(100'000'000 / plane.size(), 16, 4096));
    for (size_t& bin : bins)
        bin = random() % rows * cols + random() % wanted_cols;
    plane = test::dft_bins(plane, rows, bins);
#endif
    return bins;
}

}  // namespace

truth::truth(const workload& work, const std::vector<double>& input) : decibels_(work.kind == work_kind::decibels) {
    const bool complex = work.kind == work_kind::complex;
    const size_t result_cols = complex ? work.cols : work.cols / 2 + 1;
    // Where each row is a transform of its own, the last one is checked.
    const size_t skipped_rows = decibels_ || work.by_rows ? work.rows - 1 : 0;
    const double* first = input.data() + skipped_rows * (complex ? 2 * work.cols : work.hop);
    values_.resize((work.rows - skipped_rows) * work.cols);
    for (size_t i = 0; i < values_.size(); ++i) {
        values_[i] = complex ? exact(first[2 * i], first[2 * i + 1]) : first[i];
        if (decibels_)
            values_[i] *= std::pow(std::sin(std::numbers::pi_v<long double> * i / work.cols), 2);
    }
    places_ = transform(values_, work.rows - skipped_rows, result_cols);
    for (size_t& place : places_)
        place = (skipped_rows + place / work.cols) * result_cols + place % work.cols;
    if (decibels_)
        for (exact& value : values_)
            value = std::abs(value);
}

double truth::error_of(const std::vector<double>& result) const {
    std::vector<exact> found;
    found.reserve(places_.size());
    for (const size_t place : places_)
        found.push_back(decibels_ ? exact(std::pow(10.0, result[place] / 20))
                                  : exact(result[2 * place], result[2 * place + 1]));
    return test::relative_error(found, values_);
}

}  // namespace kfft::bench
