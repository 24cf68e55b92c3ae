#include "fft/device/known_answer.hpp"

#include "fft/roots.hpp"

#include <complex>
#include <vector>

namespace kfft::detail::gpu {
namespace {

using number = std::complex<double>;

/// Without the library's care for infinities, which costs more than the transform under test.
number times(number a, number b) {
    return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

/// A Zadoff–Chu sequence. All its samples and all its bins are equally large, so a fault anywhere shows, and bin k is
/// the conjugate of sample k times their sum.
struct sweep {
    explicit sweep(std::size_t n) : samples(n) {
        const unit_roots roots(2 * n);
        for (std::size_t j = 0; j < n; ++j)
            sum += samples[j] = roots[j * (j + 2 + n % 2)];
    }

    [[nodiscard]] number bin(std::size_t k) const { return times(std::conj(samples[k]), sum); }
    [[nodiscard]] number mirrored_bin(std::size_t k) const { return std::conj(bin(k == 0 ? 0 : samples.size() - k)); }

    std::vector<number> samples;
    number sum;
};

template <class Real>
void check_transform(transform_plan& plan, double tolerance) {
    const shape size = plan.size();
    const sweep arrays(size.batch);
    const sweep down(size.rows);
    const sweep across(size.cols);
    const std::size_t bin_columns = plan.bin_columns();
    const bool real = plan.kind() == transform_kind::real;
    std::vector<std::complex<Real>> values(size.all_rows() * bin_columns);
    Real* const reals = reinterpret_cast<Real*>(values.data());
    // Each array of a batch has a phase of its own, so that none can stand in for another.
    std::vector<number> row_factors(size.all_rows());
    for (std::size_t y = 0; y < row_factors.size(); ++y)
        row_factors[y] = times(arrays.samples[y / size.rows], down.samples[y % size.rows]);

    for (std::size_t y = 0, i = 0; y < size.all_rows(); ++y)
        for (std::size_t x = 0; x < size.cols; ++x, ++i) {
            const number sample = times(row_factors[y], across.samples[x]);
            if (real)
                reals[i] = static_cast<Real>(sample.real());
            else
                values[i] = sample;
        }

    // Written so that a NaN is a mismatch too.
    const auto require_near = [&](number found, number expected, double squared_limit) {
        const number miss = found - expected;
        if (!(miss.real() * miss.real() + miss.imag() * miss.imag() <= squared_limit))
            report_wrong_results(plan.owner(), size);
    };
    const double sample_limit = tolerance * tolerance;
    const double bin_limit = sample_limit * static_cast<double>(size.rows * size.cols);

    plan.forward(values.data(), values.data());
    for (std::size_t v = 0, i = 0; v < size.all_rows(); ++v) {
        const number phase = arrays.samples[v / size.rows];
        const number direct = times(phase, down.bin(v % size.rows));
        const number mirrored = times(std::conj(phase), down.mirrored_bin(v % size.rows));
        for (std::size_t u = 0; u < bin_columns; ++u, ++i) {
            const number bin = times(direct, across.bin(u));
            require_near(values[i], real ? (bin + times(mirrored, across.mirrored_bin(u))) * 0.5 : bin, bin_limit);
        }
    }

    plan.inverse(values.data(), values.data());
    for (std::size_t y = 0, i = 0; y < size.all_rows(); ++y)
        for (std::size_t x = 0; x < size.cols; ++x, ++i) {
            const number sample = times(row_factors[y], across.samples[x]);
            require_near(real ? number(reals[i]) : number(values[i]), real ? sample.real() : sample, sample_limit);
        }
}

}  // namespace

void check_known_answer(transform_plan& plan) {
    if (plan.bits() == precision::f32)
        check_transform<float>(plan, 1e-4);
    else
        check_transform<double>(plan, 1e-11);
}

void report_wrong_results(device& owner, shape size) {
    owner.fail("the driver gave wrong results in a trial of size " + std::to_string(size.cols) + "x" +
               std::to_string(size.rows) + "; update it or choose another backend");
}

}  // namespace kfft::detail::gpu
