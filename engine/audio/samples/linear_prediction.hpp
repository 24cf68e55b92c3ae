#pragma once

#include <cstddef>
#include <vector>

namespace kfft::detail {

/// How many of the latest samples continuations_of() looks at.
inline constexpr std::size_t prediction_history = 8192;

/// The samples at one end of a stream.
struct known_end {
    /// For each channel, its first sample or the place after its last.
    std::vector<const float*> edges;
    std::size_t length;
    bool is_start;
    /// I and Q are predicted as one signal, or each tone would get a mirror image.
    bool is_iq;
};

/// For each channel, up to `count` samples that go outward from the known ones with the same spectrum, and with silence
/// after them. Cutting a sound off, or mirroring it, would add a click that is not there. What cannot be predicted
/// gives no samples.
[[nodiscard]] std::vector<std::vector<float>> continuations_of(const known_end& known, std::size_t count);

}  // namespace kfft::detail
