// Lists this build's kernels for particular kinds of line. Each unrolled length takes about a second to compile, so
// only common ones are here, and AVX-512 leaves to AVX2 most that cannot fill its vectors.
#include "kernels/simd/odd_rows.hpp"
#include "kernels/simd/real_matrix.hpp"
#include "kernels/simd/short_complex.hpp"
#include "kernels/simd/short_real.hpp"

namespace kfft::simd::KFFT_TARGET {
namespace {

template <size_t Rows, size_t Columns>
[[maybe_unused]] constexpr short_complex_kernel complex_line{Rows * Columns, short_complex<Rows, Columns>};

template <size_t Rows, size_t Columns, size_t Width, size_t Height>
[[maybe_unused]] constexpr short_real_kernel real_line{Rows * Columns, short_real<Rows, Columns, Width, Height>};

template <size_t Lanes, size_t... Radix>
constexpr real_matrix_kernels matrix_of(std::index_sequence<Radix...>) {
    real_matrix_kernels kernels{};
    ((kernels.first[Radix] = first_pass<Radix>), ...);
    kernels.finish = finish<Lanes>;
    return kernels;
}

#if KFFT_VECTOR_BYTES == 64
constexpr short_complex_kernel complex_lines[]{complex_line<8, 8>, complex_line<16, 8>, complex_line<16, 16>, {}};
constexpr short_real_kernel real_lines[]{
    real_line<20, 8, 8, 8>,    real_line<12, 16, 16, 8>,  real_line<25, 8, 8, 16>,
    real_line<15, 16, 16, 8>,  real_line<16, 16, 16, 8>,  real_line<20, 16, 16, 16>,
    real_line<25, 16, 16, 16>, real_line<32, 16, 16, 16>, {}};
constexpr real_matrix_kernels matrix = matrix_of<16>(std::index_sequence<10, 12, 16, 32>{});
#elif KFFT_VECTOR_BYTES == 32
constexpr short_complex_kernel complex_lines[]{complex_line<4, 4>,  complex_line<8, 4>,   complex_line<8, 8>,
                                               complex_line<16, 8>, complex_line<16, 16>, {}};
constexpr short_real_kernel real_lines[]{real_line<8, 4, 4, 4>,   real_line<6, 8, 8, 4>,  real_line<8, 8, 8, 4>,
                                         real_line<10, 8, 8, 8>,  real_line<12, 8, 8, 8>, real_line<25, 4, 4, 8>,
                                         real_line<15, 8, 8, 8>,  real_line<16, 8, 8, 8>, real_line<20, 8, 8, 8>,
                                         real_line<12, 16, 8, 8>, real_line<25, 8, 8, 8>, real_line<15, 16, 8, 8>,
                                         real_line<16, 16, 8, 8>, real_line<40, 8, 8, 8>, {}};
constexpr real_matrix_kernels matrix = matrix_of<8>(std::index_sequence<10, 12, 16, 32>{});
#elif KFFT_REGISTERS == 32
constexpr short_complex_kernel complex_lines[]{{}};
constexpr short_real_kernel real_lines[]{real_line<8, 4, 4, 4>, real_line<8, 8, 4, 4>, real_line<16, 8, 4, 4>, {}};
constexpr real_matrix_kernels matrix = matrix_of<4>(std::index_sequence<10, 12, 16>{});
#else
constexpr short_complex_kernel complex_lines[]{{}};
constexpr short_real_kernel real_lines[]{{}};
constexpr real_matrix_kernels matrix{};
#endif

template <class Real>
constexpr odd_rows_kernels<Real> odd_rows() {
    if constexpr (lanes<Real> == 1)
        return {};
    else
        return {.fold = fold_rows<Real>,
                .sum = sum_rows<Real>,
                .transform = transform_by_sums<Real>,
                .mirror = mirror_rows<Real>};
}

}  // namespace

extern constinit const line_kernels lines{.short_complex = complex_lines,
                                          .short_real = real_lines,
                                          .matrix = matrix,
                                          .odd_f32 = odd_rows<float>(),
                                          .odd_f64 = odd_rows<double>()};

}  // namespace kfft::simd::KFFT_TARGET
