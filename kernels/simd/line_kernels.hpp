// What each build offers for particular kinds of line, beside the passes of kernel_set.hpp. Plain data only.
#pragma once

#include "kernels/simd/kernel_set.hpp"

namespace kfft::simd {

/// The forward transform of one length, unrolled. The output may be the input.
struct short_complex_kernel {
    std::size_t length;
    void (*run)(const float* in, float* out);
};

/// The same for real samples, with weights that may be null.
struct short_real_kernel {
    std::size_t length;
    void (*run)(const float* samples, const float* weights, float edge_gain, bin_form, float* bins);
};

/// Real samples as a matrix that is one vector wide, once its columns are transformed.
struct transformed_columns {
    const float* bundles;
    /// An even number, at least twice the lanes.
    std::size_t rows;
    /// For each row up to the middle one, where its real and its imaginary parts lie. A row that the bundles hold only
    /// as its mirror image has the two exchanged, and its twiddles make up for that. Then `lanes` rows of zeros.
    const std::uint32_t* places;
    /// One row of twiddles for each row, in groups of `lanes` rows. The last group may overlap the one before it.
    const float* twiddles;
    /// If not 0, the twiddles repeat after that many rows, each time multiplied by the next of `period_twiddles`.
    std::size_t period;
    const float* period_twiddles;
};

inline constexpr std::size_t max_column_radix = 32;

struct real_matrix_kernels {
    /// As `inner`, from radix × span vectors of real samples and weights that may be null. Only outputs up to
    /// radix / 2 are kept, each in a bundle of its own.
    using first_pass = void (*)(const float* samples, const float* weights, const float* twiddles, std::size_t span,
                                float* bundles, std::size_t bundle_stride);
    /// Indexed by radix, and null for most.
    first_pass first[max_column_radix + 1];
    /// Twiddles and transforms each row, and writes the bins.
    void (*finish)(const transformed_columns&, float edge_gain, bin_form, float* bins);
};

/// Real samples as a matrix with an odd number of rows, at least `lanes`, whose columns are transformed by definition.
template <class Real>
struct odd_rows_kernels {
    /// Weights the samples, and writes the first row and then the sum and the difference of rows j and rows - j.
    /// `weighted` has room for the samples and one vector more; each row of `folded` is whole vectors.
    void (*fold)(const Real* samples, const Real* weights, std::size_t rows, std::size_t columns, Real* weighted,
                 Real* folded);
    /// Makes a bundle of `lanes` outputs of each folded column. `roots` has a row for each j, and `twiddles` for each
    /// column; their lanes are in spread_order.
    void (*sum)(const Real* folded, std::size_t rows, std::size_t columns, const Real* roots, const Real* twiddles,
                Real* bundle);
    /// Transforms a bundle of an odd number of rows, at least 5, by definition too, and uses it up. For each k from 1
    /// to rows / 2 + 1, `roots` has the interleaved roots of j × k for each j from 1 to rows / 2.
    void (*transform)(Real* bundle, std::size_t rows, const Real* roots, Real* out);
    /// Writes the bins of that bundle once it is transformed. Its lanes are the outputs from `first` on.
    void (*mirror)(const Real* bundle, const std::uint32_t* order, std::size_t rows, std::size_t columns,
                   std::size_t first, Real edge_gain, bin_form, Real* bins);
};

/// What a build lacks is null.
struct line_kernels {
    /// Each list ends with a length of 0.
    const short_complex_kernel* short_complex;
    const short_real_kernel* short_real;
    real_matrix_kernels matrix;
    odd_rows_kernels<float> odd_f32;
    odd_rows_kernels<double> odd_f64;
};

}  // namespace kfft::simd
