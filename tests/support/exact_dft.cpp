#include "support/exact_dft.hpp"

#include <limits>
#include <numbers>

namespace kfft::test {
namespace {

using std::size_t;

std::vector<exact> roots_of(size_t n) {
    // Where long double is done in software, a sine costs many products, and one product's rounding is far too small to
    // matter.
    constexpr size_t step = std::numeric_limits<long double>::digits > 64 ? 32 : 1;
    std::vector<exact> roots(n);
    for (size_t k = 0; k < n; ++k) {
        if (2 * k > n)
            roots[k] = std::conj(roots[n - k]);
        else if (k > step && k % step != 0)
            roots[k] = roots[k - k % step] * roots[k % step];
        else
            roots[k] = std::polar(1.0L, -2 * std::numbers::pi_v<long double> * static_cast<long double>(k) /
                                            static_cast<long double>(n));
    }
    return roots;
}

exact one_bin(const exact* line, const std::vector<exact>& roots, size_t k) {
    const size_t n = roots.size();
    long double re = 0;
    long double im = 0;
    for (size_t j = 0, turn = 0; j < n; ++j, turn = turn + k < n ? turn + k : turn + k - n) {
        re += line[j].real() * roots[turn].real() - line[j].imag() * roots[turn].imag();
        im += line[j].real() * roots[turn].imag() + line[j].imag() * roots[turn].real();
    }
    return {re, im};
}

/// Transforms each row, and transposes.
std::vector<exact> transposed_rows(const std::vector<exact>& plane, size_t rows) {
    const size_t cols = plane.size() / rows;
    const std::vector<exact> roots = roots_of(cols);
    std::vector<exact> result(plane.size());
    for (size_t row = 0; row < rows; ++row)
        for (size_t k = 0; k < cols; ++k)
            result[k * rows + row] = one_bin(&plane[row * cols], roots, k);
    return result;
}

}  // namespace

std::vector<exact> dft(const std::vector<exact>& line) {
    return transposed_rows(line, 1);
}

std::vector<exact> dft_2d(const std::vector<exact>& plane, size_t rows) {
    return transposed_rows(transposed_rows(plane, rows), plane.size() / rows);
}

std::vector<exact> dft_bins(const std::vector<exact>& plane, size_t rows, const std::vector<size_t>& bins) {
    const size_t cols = plane.size() / rows;
    const std::vector<exact> across = roots_of(cols);
    const std::vector<exact> down = roots_of(rows);
    std::vector<exact> column(rows);
    std::vector<exact> result;
    for (const size_t bin : bins) {
        for (size_t row = 0; row < rows; ++row)
            column[row] = one_bin(&plane[row * cols], across, bin % cols);
        result.push_back(one_bin(column.data(), down, bin / cols));
    }
    return result;
}

double relative_error(const std::vector<exact>& actual, const std::vector<exact>& expected) {
    long double difference = 0;
    long double size = 0;
    for (size_t i = 0; i < expected.size(); ++i) {
        const exact wrong = actual.at(i) - expected[i];
        difference += wrong.real() * wrong.real() + wrong.imag() * wrong.imag();
        size += expected[i].real() * expected[i].real() + expected[i].imag() * expected[i].imag();
    }
    return static_cast<double>(std::sqrt(difference / size));
}

std::vector<exact> noise(size_t count, unsigned seed, bool complex) {
    std::mt19937 random(seed);
    const auto draw = [&] { return static_cast<float>(static_cast<int>(random())) * 0x1p-31F; };
    std::vector<exact> values(count);
    for (exact& value : values)
        value = {draw(), complex ? draw() : 0};
    return values;
}

}  // namespace kfft::test
