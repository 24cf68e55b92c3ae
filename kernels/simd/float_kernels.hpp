// The loops over floats and pixels that each build offers. Plain data only, as in kernel_set.hpp.
#pragma once

#include <cstddef>
#include <cstdint>

namespace kfft::simd {

struct filter_kernels;
struct frame_kernels;
struct reassigned_bins;
struct tile_sums;

/// One component of a row of pixels, as kfft::luma_component describes it.
struct pixel_run {
    const unsigned char* first;
    std::size_t count;
    unsigned word_bytes;
    bool big_endian;
    unsigned step;
    unsigned shift;
    std::uint32_t mask;
    float weight;
    bool has_floats;
};

/// The floats in the widest vector of any build.
inline constexpr std::size_t widest_floats = 16;
/// The taps on one side of a half-band filter that are not 0.
inline constexpr std::size_t half_band_taps = 10;

/// The taps on one side of the centre of the filter that corrects a weighting curve.
inline constexpr std::size_t correction_reach = 12;

/// Two channels in a row of two or four first-order high-pass sections.
struct high_pass_pair {
    std::size_t sections;
    double poles[4];
    /// Each channel's latest input to each section, and its latest output from the last.
    double before[5][2];
};

/// Neighbouring bands whose bins all lie within two vectors of 16. At each step, each lane multiplies one of those bins
/// by a weight. Band i is the sum of the lanes i, i + 16 / parts, and so on.
struct band_tile {
    static constexpr std::size_t lanes = 16;
    static constexpr std::size_t bins = 2 * lanes;

    struct alignas(64) step {
        std::int32_t places[lanes];
        float weights[lanes];
    };

    std::uint32_t first_bin;
    std::uint32_t band_count;
    /// 1, 2 or 4.
    std::uint32_t parts;
    std::uint32_t step_count;
};

/// Consecutive bands, with the steps of all their tiles in one run.
struct tiled_bands {
    const band_tile* tiles;
    std::size_t tile_count;
    const band_tile::step* steps;
    /// The floats from one row of bins to the next, and from one row of sums to the next.
    std::size_t row_size;
    std::size_t band_count;
};

/// The rows of a matrix, whose width is a multiple of widest_floats. Each mix of them has a factor for each row.
struct row_mixes {
    const float* rows;
    std::size_t row_count;
    std::size_t width;
    /// The floats from the factors of one mix to those of the next.
    std::size_t stride;
};

/// A resampler's taps for each of `period_out` values, after which they repeat `period_in` samples further on. A group
/// is as many neighbouring values as a vector has lanes. It has a vector of taps for each of `span` samples.
struct phase_groups {
    const float* taps;
    /// The first sample of each group.
    const std::uint32_t* starts;
    std::size_t group_count;
    std::size_t span;
    std::size_t period_in;
    std::size_t period_out;
};

/// A resampler's taps for row_count + 1 even places from one sample to the next, between which the others lie.
struct phase_rows {
    const float* taps;
    std::size_t row_count;
    /// A multiple of the lanes.
    std::size_t width;
    /// Values lie step / phases samples apart.
    std::uint64_t step;
    std::uint64_t phases;
};

/// Loops over floats. Output may be the input itself.
struct float_kernels {
    const frame_kernels* frames;
    const filter_kernels* filters;
    void (*scaled_log2)(const float* in, std::size_t count, float floor, float scale, float offset, float* out);
    void (*decibels)(const float* power, std::size_t count, float* out);
    /// Writes the component's share of luma, or adds it to what is there.
    void (*read_luma)(const pixel_run& run, bool add, float* luma);
    /// Σ weight × (value - origin).
    float (*weighted_sum)(const float* values, const float* weights, std::size_t count, float origin);
    /// value = (value - origin) × gain.
    void (*shift_and_scale)(float* values, std::size_t count, float origin, float gain);
    /// (value - low) × gain, rounded and clamped to a byte. NaN gives 0.
    void (*quantise)(const float* values, std::size_t count, float low, float gain, std::uint8_t* steps);

    // fft/vector_math.hpp describes these.
    void (*scaled_log2_of_sum)(const float* in, std::size_t count, float addend, float scale, float offset, float* out);
    void (*take_roots)(const float* in, std::size_t count, float addend, float* out);
    float (*highest_of)(const float* values, std::size_t count);
    void (*raise_to)(float* values, std::size_t count, float lowest);
    double (*mean_of)(const float* values, std::size_t count);
    void (*pre_emphasise)(const float* in, std::size_t count, float before, double origin, float factor, float* out);
    void (*take_phases)(const float* bins, std::size_t count, float least_power, float offset, float* out);
    void (*add_to)(float* sums, const float* values, std::size_t count);
    void (*mix_rows)(const row_mixes& mixes, const float* factors, std::size_t count, float* out);
    /// Filters and keeps every second sample: output j is centred on in[2 j + 2 half_band_taps - 1], whose tap is 1/2.
    /// It is quicker with only three or five taps that are not 0. It may spoil widest_floats values past the output.
    /// Each value has the same bits whatever the count is.
    void (*halve_rate)(const float* in, std::size_t count, const float* odd_taps, float* out);
    /// A symmetric filter whose output j is centred on in[j + correction_reach]. The taps run from the centre outward.
    /// It may spoil widest_floats values past the output.
    void (*correct_weighting)(const float* in, std::size_t count, const float* taps, float* out);
    /// Each sample waits for the one before it, so two channels take no longer than one.
    void (*pass_highs)(const float* const* in, std::size_t count, high_pass_pair& state, float* const* out);
    /// The sums of the samples times `count` real parts, and times the imaginary parts that follow those. The count is
    /// a multiple of widest_floats. Frames lie `step` samples apart, and the sums of one do not depend on how many
    /// there are.
    void (*correlate)(const float* samples, std::size_t step, std::size_t frames, const float* tone, std::size_t count,
                      float* sums);
    /// Adds the power of one frame's bins to the sums. The scratch holds 3 × (bins.count + 2 widest_floats) floats.
    void (*reassign)(const reassigned_bins& bins, const tile_sums& sums, float* scratch);
    /// Multiplies floats at any alignment. A product that is NaN or beyond ±`largest` becomes 0, and the result false.
    bool (*scale_stored)(const void* in, std::size_t count, float scale, float largest, float* out);
    /// sums[i] = sums[i + hop] + weights[i] × values[i], where the sums past `count` are 0.
    void (*slide_and_add)(double* sums, std::size_t count, std::size_t hop, const float* weights, const float* values);
    bool (*copy_samples)(const void* in, std::size_t count, float* out);
    /// Null where vectors cannot pick their lanes out of 32 floats.
    void (*sum_tiles)(const tiled_bands& bands, const float* rows, std::size_t count, float* out);

    /// The floats in a vector.
    std::size_t lanes;
    /// Writes `count` groups, from group `first` of the period at which `in` and `out` start.
    void (*filter_groups)(const phase_groups& table, const float* in, std::size_t first, std::size_t count, float* out);
    /// Writes `count` values, of which the first has this phase.
    void (*filter_between_rows)(const phase_rows& table, const float* in, std::uint64_t phase, std::size_t count,
                                float* out);

    /// Element c of row r becomes element r of row c of another matrix. Strides count elements. Any bits pass
    /// unchanged, so a double may stand for a pair of floats.
    void (*transpose_floats)(const float* in, std::size_t in_stride, std::size_t rows, std::size_t columns, float* out,
                             std::size_t out_stride);
    void (*transpose_doubles)(const double* in, std::size_t in_stride, std::size_t rows, std::size_t columns,
                              double* out, std::size_t out_stride);
    /// The largest magnitude among floats at any alignment that lie `step` bytes apart. It is NaN if one of them is.
    float (*peak_of)(const unsigned char* first, std::size_t step, std::size_t count);
};

}  // namespace kfft::simd
