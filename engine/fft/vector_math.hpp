// Loops over floats on the widest instruction set that this CPU has. Output may be the input itself.
#pragma once

#include <kfft/export.hpp>

#include <span>

namespace kfft::simd {
struct row_mixes;
struct tiled_bands;
}  // namespace kfft::simd

namespace kfft::detail {

/// Silence reads -200 dB, never -inf.
inline constexpr float power_floor = 1e-20F;

/// scale × log2(max(value, floor)) + offset, with the logarithm good to 3e-6. The floor is a normal number.
KFFT_EXPORT void scaled_log2(std::span<const float> values, float* out, float floor, float scale, float offset);

/// 10 log10(max(power, power_floor)), which is exactly -200 at the floor.
void power_to_decibels(std::span<const float> power, float* out);

/// scale × log2(value + addend) + offset, for values of 0 or more and an addend that is a normal number.
void scaled_log2_of_sum(std::span<const float> values, float* out, float addend, float scale, float offset);

/// value = √(value + addend).
void take_roots(std::span<float> values, float addend);
/// The angle of each interleaved bin, from -π to π, plus `offset`. It is 0 where the power is not above `least_power`.
/// A part that is -0 counts as 0, so silence has an angle of 0.
void take_phases(std::span<const float> bins, float* out, float least_power = -1, float offset = 0);
/// value = max(value, lowest).
void raise_to(std::span<float> values, float lowest);

// These take at least one value.
[[nodiscard]] float highest_of(std::span<const float> values);
[[nodiscard]] double mean_of(std::span<const float> values);
/// out[n] = (x[n] - origin) - factor × (x[n-1] - origin), where x[-1] is `before`.
void pre_emphasise(std::span<const float> x, float* out, float before, double origin, float factor);

/// Writes Σ factors[i] × row i for each of `count` mixes. A mix does not depend on that count.
void mix_rows(const simd::row_mixes& mixes, const float* factors, std::size_t count, float* out);

/// Copies floats from any alignment. Denormals become 0, and so do NaN, infinities and values beyond ±1e6; returns
/// false if there was one of the latter.
[[nodiscard]] bool copy_samples(const void* from, std::span<float> to);

/// Multiplies floats at any alignment. A product that is NaN or beyond ±`largest` becomes 0; returns false if there was
/// one.
[[nodiscard]] bool scale_stored(const void* from, std::span<float> to, float scale, float largest);

/// The largest magnitude among floats at any alignment that lie `step` bytes apart. It is NaN if one of them is.
[[nodiscard]] float peak_of(const void* first, std::size_t step, std::size_t count);
/// The rows of `in`, each of this many columns, become the columns of another matrix.
void transpose(std::span<const float> in, std::size_t columns, float* out, std::size_t out_stride);

[[nodiscard]] bool can_sum_tiles();
/// Writes the bands of `count` rows of bins. A row's sums do not depend on that count.
void sum_tiles(const simd::tiled_bands& bands, const float* rows, std::size_t count, float* out);

}  // namespace kfft::detail
