// Turns the levels of each channel's bands into cepstral coefficients, if there are any, and gives the energy its
// place.
#include "audio/steps/step.hpp"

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

class cepstrum final : public audio_step {
public:
    explicit cepstrum(const step_setting& setting)
        : audio_step(step_reach::frame, setting.parts.frame_size()), part_(setting.parts.cepstral),
          progress_(setting.progress), bands_(setting.parts.layout.frequencies.size()),
          coefficients_(row_length(part_)), matrix_(bands_ * row_length(part_)) {
        for (std::size_t coefficient = 0; coefficient < part_.cepstra; ++coefficient) {
            const double factor = factor_of(part_, coefficient, bands_);
            const double step = std::numbers::pi * static_cast<double>(coefficient) / static_cast<double>(bands_);
            for (std::size_t band = 0; band < bands_; ++band)
                matrix_[band * coefficients_.size() + coefficient] =
                    static_cast<float>(factor * std::cos(step * (static_cast<double>(band) + 0.5)));
        }
    }

    void apply(std::span<float> frames, float* out) override {
        const std::size_t row_size = bands_ + (part_.energy != energy_kind::none ? 1 : 0);
        for (std::size_t at = 0; at < frames.size() && !progress_.stopped(); at += row_size) {
            write_row(frames.subspan(at, row_size), out);
            out += part_.size_for(bands_);
            progress_.pass(matrix_.size() / 16);
        }
    }

private:
    void write_row(std::span<const float> row, float* out) {
        std::span<const float> others = row.first(bands_);
        if (part_.cepstra != 0) {
            mix_rows(others, matrix_.data(), coefficients_);
            others = std::span(coefficients_).subspan(1, part_.cepstra - 1);
        }
        const bool leader_is_last = part_.style == cepstral_style::htk;
        std::copy(others.begin(), others.end(), leader_is_last ? out : out + 1);
        out[leader_is_last ? others.size() : 0] = part_.energy != energy_kind::none ? row.back() : coefficients_[0];
    }

    cepstral_part part_;
    checkpoint& progress_;
    std::size_t bands_;
    aligned_floats coefficients_;
    /// For each band, its share in each coefficient, with the lifter.
    aligned_floats matrix_;
};

}  // namespace

step_ptr make_cepstrum(const step_setting& setting) {
    return setting.parts.cepstral.changes_frames() ? std::make_unique<cepstrum>(setting) : nullptr;
}

double cepstrum_memory(const chain_parts& parts) {
    return static_cast<double>(parts.layout.frequencies.size() * row_length(parts.cepstral) * sizeof(float));
}

}  // namespace kfft::detail
