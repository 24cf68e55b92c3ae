// Turns the levels of each channel's bands into cepstral coefficients, if there are any, and gives the energy its
// place.
#include "audio/steps/step.hpp"

#include "fft/vector_math.hpp"
#include "kernels/simd/float_kernels.hpp"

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
          coefficients_(at_once * row_length(part_)), matrix_(bands_ * row_length(part_)) {
        for (std::size_t coefficient = 0; coefficient < part_.cepstra; ++coefficient) {
            const double factor = factor_of(part_, coefficient, bands_);
            const double step = std::numbers::pi * static_cast<double>(coefficient) / static_cast<double>(bands_);
            for (std::size_t band = 0; band < bands_; ++band)
                matrix_[band * row_length(part_) + coefficient] =
                    static_cast<float>(factor * std::cos(step * (static_cast<double>(band) + 0.5)));
        }
    }

    void apply(std::span<float> frames, float* out) override {
        const std::size_t row_size = bands_ + (part_.energy != energy_kind::none ? 1 : 0);
        const std::size_t width = row_length(part_);
        while (!frames.empty() && !progress_.stopped()) {
            const std::size_t count = std::min(at_once, frames.size() / row_size);
            mix_rows({matrix_.data(), bands_, width, row_size}, frames.data(), count, coefficients_.data());
            for (std::size_t row = 0; row < count; ++row, out += part_.size_for(bands_))
                write_row(frames.subspan(row * row_size, row_size), coefficients_.data() + row * width, out);
            frames = frames.subspan(count * row_size);
            progress_.pass(count * matrix_.size() / 16);
        }
    }

private:
    static constexpr std::size_t at_once = 6;

    void write_row(std::span<const float> row, const float* coefficients, float* out) const {
        const std::span<const float> others =
            part_.cepstra != 0 ? std::span(coefficients + 1, part_.cepstra - 1) : row.first(bands_);
        const bool leader_is_last = part_.style == cepstral_style::htk;
        std::copy(others.begin(), others.end(), leader_is_last ? out : out + 1);
        out[leader_is_last ? others.size() : 0] = part_.energy != energy_kind::none ? row.back() : coefficients[0];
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
