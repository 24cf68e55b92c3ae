#pragma once

#include "common/float_lanes.hpp"
#include "options/feature_parts.hpp"

#include <span>

namespace kfft::detail {

/// Turns the levels of one channel's bands into cepstral coefficients, if there are any, and gives the energy its
/// place. One thread at a time.
class cepstrum {
public:
    cepstrum(const cepstral_part& part, std::size_t bands);

    /// Writes part.size_for(bands) values. The energy is ignored unless the part asks for it.
    void apply(std::span<const float> levels, float energy, float* out);

    /// What apply() costs, in a checkpoint's measure.
    [[nodiscard]] std::size_t work() const { return matrix_.size() / 16; }
    /// The bytes that one takes.
    [[nodiscard]] static double memory(const cepstral_part& part, std::size_t bands);

private:
    cepstral_part part_;
    aligned_floats coefficients_;
    /// For each band, its share in each coefficient, with the lifter.
    aligned_floats matrix_;
};

}  // namespace kfft::detail
