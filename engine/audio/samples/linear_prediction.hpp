#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace kfft::detail {

/// How many of the latest samples continuation_of() looks at.
inline constexpr std::size_t prediction_history = 8192;

/// Up to `count` samples that go on from the known ones with the same spectrum, and with silence after them. Cutting a
/// sound off, or mirroring it, would add a click that is not there. What cannot be predicted gives no samples.
[[nodiscard]] std::vector<float> continuation_of(std::span<const float> known, std::size_t count);

}  // namespace kfft::detail
