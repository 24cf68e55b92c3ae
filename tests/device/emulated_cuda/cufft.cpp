// As much of cuFFT as the GPU races use, so that their rival can be tried too: a real 2D transform by its definition.
#include <cuda.h>

#include <complex>
#include <numbers>
#include <vector>

namespace {

using complex = std::complex<double>;

struct plane {
    std::size_t rows;
    std::size_t columns;
};
std::vector<plane> plans;

/// Transforms each row, keeps its first `kept` bins, and transposes.
std::vector<complex> transform_rows(const std::vector<complex>& values, std::size_t length, std::size_t kept) {
    const std::size_t rows = values.size() / length;
    std::vector<complex> bins(kept * rows);
    for (std::size_t k = 0; k < kept; ++k)
        for (std::size_t i = 0; i < length; ++i) {
            const complex root = std::polar(1.0, -2 * std::numbers::pi * double(k * i % length) / double(length));
            for (std::size_t row = 0; row < rows; ++row)
                bins[k * rows + row] += root * values[row * length + i];
        }
    return bins;
}

}  // namespace

extern "C" int cufftPlan2d(int* plan, int rows, int columns, int) {
    *plan = int(plans.size());
    plans.push_back({std::size_t(rows), std::size_t(columns)});
    return 0;
}

extern "C" int cufftExecR2C(int plan, CUdeviceptr from, CUdeviceptr to) {
    const auto [rows, columns] = plans.at(plan);
    std::vector<float> samples(rows * columns);
    cuMemcpyDtoH(samples.data(), from, samples.size() * sizeof(float));
    const std::vector<complex> exact =
        transform_rows(transform_rows({samples.begin(), samples.end()}, columns, columns / 2 + 1), rows, rows);
    const std::vector<std::complex<float>> bins(exact.begin(), exact.end());
    return cuMemcpyHtoD(to, bins.data(), bins.size() * sizeof bins[0]);
}

extern "C" int cufftDestroy(int) {
    return 0;
}
