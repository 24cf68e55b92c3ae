#include "audio/steps/cepstrum.hpp"

#include "fft/vector_math.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace kfft::detail {
namespace {

std::size_t row_length(const cepstral_part& part) {
    return (part.cepstra + 15) / 16 * 16;
}

double factor_of(const cepstral_part& part, std::size_t coefficient, std::size_t bands) {
    const bool is_halved = coefficient == 0 && part.style != cepstral_style::htk;
    const double orthonormal = std::sqrt((is_halved ? 1.0 : 2.0) / static_cast<double>(bands));
    const auto place = static_cast<double>(coefficient + (part.style == cepstral_style::librosa ? 1 : 0));
    // Under this, the lifter changes nothing that a float can hold, and the sine's argument could overflow.
    if (part.lifter < 1e-9)
        return orthonormal;
    return orthonormal * (1 + part.lifter / 2 * std::sin(std::numbers::pi * place / part.lifter));
}

}  // namespace

cepstrum::cepstrum(const cepstral_part& part, std::size_t bands)
    : part_(part), coefficients_(row_length(part)), matrix_(bands * row_length(part)) {
    for (std::size_t coefficient = 0; coefficient < part.cepstra; ++coefficient) {
        const double factor = factor_of(part, coefficient, bands);
        const double step = std::numbers::pi * static_cast<double>(coefficient) / static_cast<double>(bands);
        for (std::size_t band = 0; band < bands; ++band)
            matrix_[band * coefficients_.size() + coefficient] =
                static_cast<float>(factor * std::cos(step * (static_cast<double>(band) + 0.5)));
    }
}

void cepstrum::apply(std::span<const float> levels, float energy, float* out) {
    float leader = energy;
    std::span<const float> others = levels;
    if (part_.cepstra != 0) {
        mix_rows(levels, matrix_.data(), coefficients_);
        others = std::span(coefficients_).subspan(1, part_.cepstra - 1);
        if (part_.energy == energy_kind::none)
            leader = coefficients_[0];
    }
    const bool leader_is_last = part_.style == cepstral_style::htk;
    std::copy(others.begin(), others.end(), leader_is_last ? out : out + 1);
    out[leader_is_last ? others.size() : 0] = leader;
}

double cepstrum::memory(const cepstral_part& part, std::size_t bands) {
    return static_cast<double>(bands * row_length(part) * sizeof(float));
}

}  // namespace kfft::detail
