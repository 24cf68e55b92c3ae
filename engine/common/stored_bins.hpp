#pragma once

#include "fft/vector_math.hpp"

#include <kfft/warnings.hpp>

#include <cstddef>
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
        if (!scale_stored(stored, parts, scale, largest))
            warnings_.add_once("the spectrum has values that are NaN, infinite or far too large; they count as 0");
    }

private:
    warning_list warnings_;
};

}  // namespace kfft::detail
