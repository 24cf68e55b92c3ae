// Loops over floats on the widest instruction set that this CPU has. Output may be the input itself.
#pragma once

#include <kfft/export.hpp>

#include <span>

namespace kfft::detail {

/// Silence reads -200 dB, never -inf.
inline constexpr float power_floor = 1e-20F;

/// scale × log2(max(value, floor)) + offset, with the logarithm good to 3e-6. The floor is a normal number.
KFFT_EXPORT void scaled_log2(std::span<const float> values, float* out, float floor, float scale, float offset);

/// 10 log10(max(power, power_floor)), which is exactly -200 at the floor.
void power_to_decibels(std::span<const float> power, float* out);

}  // namespace kfft::detail
