// What each build of the kernels offers. Plain data only: an inline function here could be linked as the copy
// compiled for an instruction set that the CPU lacks.
//
// A bundle is a run of rows. A row is `lanes` real parts, then `lanes` imaginary parts, aligned to a vector. Each
// lane is a transform of its own, so passes over a bundle need no shuffles. Strides count Reals.
#pragma once

#include <cstddef>
#include <cstdint>

namespace kfft::simd {

inline constexpr std::size_t max_lanes = 16;
inline constexpr std::size_t max_radix = 16;
inline constexpr std::size_t max_real_radix = 31;

/// Complex numbers in two arrays or, where `im` is null, interleaved in `re`.
template <class Real>
struct complex_array {
    Real* re;
    Real* im;
};

/// Where a last pass writes: output j of butterfly g goes to row rows[g] + j × row_step.
template <class Real>
struct destination {
    complex_array<Real> first_row;
    /// In elements.
    std::size_t row_length;
    const std::uint32_t* rows;
    std::size_t row_step;
};

/// The decimation-in-frequency passes of one radix.
template <class Real>
struct radix_kernels {
    /// Reads radix × columns interleaved numbers, transforms and twiddles each column, and writes it as a row of
    /// ⌈radix / lanes⌉ bundles. Needs columns ≥ lanes. A last vector or bundle overlaps the one before it.
    using spread_pass = void (*)(const Real* in, const Real* weights, const Real* twiddles, std::size_t columns,
                                 Real* bundles, std::size_t bundle_stride);
    using last_pass = void (*)(const Real* bundle, std::size_t butterflies, const destination<Real>& to);

    spread_pass spread;
    /// Multiplies each input Real by its weight first. Float only.
    spread_pass spread_weighted;
    /// In place on `blocks` runs of radix × span rows, with radix - 1 interleaved twiddles for each of the span.
    void (*inner)(Real* bundle, const Real* twiddles, std::size_t span, std::size_t blocks);
    last_pass last_interleaved;
    last_pass last_split;
    /// For split rows that are shorter than a vector.
    last_pass last_partial;
};

enum class bin_form { complex, power };

/// Neighbouring columns of an interleaved matrix, held as bundles.
template <class Real>
struct tile {
    Real* bundles;
    std::size_t bundle_stride;
    std::size_t rows;
    std::size_t columns;
};

template <class Real>
struct kernel_set {
    std::size_t lanes;
    std::size_t registers;
    /// Which of `lanes` columns `spread` holds in each lane, and so needs the twiddle of.
    std::size_t spread_order[max_lanes];
    /// Indexed by radix.
    radix_kernels<Real> radix[max_radix + 1];

    void (*gather)(const Real* matrix, std::size_t stride, const tile<Real>& to);
    /// Row r of the matrix becomes scale × row order[r] of the tile.
    void (*scatter)(const tile<Real>& from, const std::uint32_t* order, Real scale, Real* matrix, std::size_t stride);
    /// As scatter, but the matrix is real and becomes keep × itself + (1 - keep) × power; it is not read for keep 0.
    void (*scatter_power)(const tile<Real>& from, const std::uint32_t* order, Real keep, Real* matrix,
                          std::size_t stride);
    /// The middle of a six-step transform. Multiplies row order[r] by its row of `lane_twiddles` and by the number
    /// row_twiddles[r], and writes it as lane r of `lanes` rows of ⌈rows / lanes⌉ bundles. Needs rows ≥ lanes.
    void (*twist)(const Real* bundle, std::size_t rows, const std::uint32_t* order, const Real* lane_twiddles,
                  const Real* row_twiddles, Real* bundles, std::size_t bundle_stride);

    /// As `spread`, for radix × columns real samples and weights that may be null. Only outputs up to radix / 2 are
    /// kept, in one bundle. Indexed by radix, and null unless lanes - 1 ≤ radix < 2 × lanes.
    using real_spread_pass = void (*)(const Real* in, const Real* weights, const Real* twiddles, std::size_t columns,
                                      Real* bundle);
    real_spread_pass spread_real[max_real_radix + 1];
    /// Writes the bins of that bundle once it is transformed, taking the ones it lacks from their mirror images.
    void (*mirror)(const Real* bundle, const std::uint32_t* order, std::size_t radix, std::size_t rows, Real edge_gain,
                   bin_form, Real* bins);

    /// Turns the split transform of `half` sample pairs into the half + 1 bins of the real transform. Needs
    /// half ≥ 2 × lanes, or one lane, and a spare element after the pairs. The twiddles are split rows of
    /// -i/2 · e^(-πik/half).
    void (*unfold)(complex_array<const Real> pairs, std::size_t half, const Real* twiddles, Real edge_gain, bin_form,
                   Real* bins);
    /// Undoes `unfold`, scaled and reordered so that a forward transform gives the samples. `pairs` needs room
    /// for one element more.
    void (*fold)(const Real* bins, std::size_t half, const Real* twiddles, Real* pairs);

    /// Element by element, with split factors. At least one of `in` and `out` is interleaved.
    void (*multiply)(complex_array<const Real> in, complex_array<const Real> factors, complex_array<Real> out,
                     std::size_t count);
    /// Interleaved element k becomes in[k] × own[k] + conj(in[count - k]) × mirrored[k].
    /// `in` has a copy of its first element after the last. Needs count ≥ lanes.
    void (*multiply_mirrored)(complex_array<const Real> in, complex_array<const Real> own,
                              complex_array<const Real> mirrored, Real* out, std::size_t count);
    void (*interleave)(complex_array<const Real> in, Real* out, std::size_t count);
    /// Element k becomes element -k divided by the count, which turns a forward transform into the inverse.
    void (*reverse)(Real* interleaved, std::size_t count);
};

struct line_kernels;

struct kernel_table {
    kernel_set<float> f32;
    kernel_set<double> f64;
    const line_kernels* lines;
};

}  // namespace kfft::simd
