#pragma once

#include <kfft/warnings.hpp>

#include <cmath>
#include <cstddef>
#include <cstring>
#include <span>

namespace kfft::detail {

/// Reads stored spectra, which may come from anywhere, so that no value can spoil an inverse transform.
class stored_bins {
public:
    /// More than any bin of valid input, and small enough that no sum overflows.
    static constexpr float largest = 1e25F;

    explicit stored_bins(const warning_list& warnings) : warnings_(warnings) {}

    /// Fills `parts` from floats at any alignment, times `scale`.
    void read(const std::byte* stored, float scale, std::span<float> parts) {
        std::memcpy(parts.data(), stored, parts.size_bytes());
        unsigned invalid = 0;
        for (float& part : parts) {
            const float scaled = part * scale;
            const bool is_valid = std::abs(scaled) <= largest;
            invalid |= !is_valid;
            part = is_valid ? scaled : 0;
        }
        if (invalid != 0)
            warnings_.add_once("the spectrum has values that are NaN, infinite or far too large; they count as 0");
    }

private:
    warning_list warnings_;
};

}  // namespace kfft::detail
