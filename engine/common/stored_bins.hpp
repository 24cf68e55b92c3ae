#pragma once

#include <cmath>
#include <cstddef>
#include <cstring>
#include <optional>
#include <span>
#include <string>
#include <utility>

namespace kfft::detail {

/// Reads stored spectra, which may come from anywhere, so that no value can spoil an inverse transform.
class stored_bins {
public:
    /// Fills `parts` from floats at any alignment, times `scale`.
    void read(const std::byte* stored, float scale, std::span<float> parts) {
        // More than any bin of valid input, and small enough that no sum overflows.
        constexpr float largest = 1e25F;
        std::memcpy(parts.data(), stored, parts.size_bytes());
        unsigned invalid = 0;
        for (float& part : parts) {
            const float scaled = part * scale;
            const bool is_valid = std::abs(scaled) <= largest;
            invalid |= !is_valid;
            part = is_valid ? scaled : 0;
        }
        all_valid_ &= invalid == 0;
    }

    /// Tells, once, that values which were not finite or far too large were counted as 0.
    [[nodiscard]] std::optional<std::string> take_warning() {
        if (all_valid_ || std::exchange(warned_, true))
            return std::nullopt;
        return "the spectrum has values that are NaN, infinite or far too large; they count as 0";
    }

private:
    bool all_valid_ = true;
    bool warned_ = false;
};

}  // namespace kfft::detail
