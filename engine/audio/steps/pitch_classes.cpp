// Pitch classes: the power of a source's notes, summed over the octaves.
#include "audio/steps/step.hpp"

#include "audio/steps/band_map.hpp"

#include <algorithm>
#include <cmath>

namespace kfft::detail {
namespace {

constexpr std::size_t pitch_classes = 12;

/// Where a band of the notes goes.
struct band_share {
    std::size_t pitch_class;
    float weight;
};

/// Where a semitone has several bands, they are weighted as band_map weights bins, so that a tone keeps its level.
std::vector<band_share> shares_of(const source_parts& parts) {
    const band_part& bands = parts.bands;
    const double per_semitone = 1 / bands.spacing().pitch;
    constexpr std::size_t model_length = 256;
    const double noise_bandwidth = parts.window.weights(model_length).noise_bandwidth(model_length);
    std::vector<band_share> shares;
    for (const double hertz : centres_of(parts)) {
        double divisor = parts.normalization == normalization::none ? 1 : per_semitone;
        // A window that max-window cuts short spreads a tone over more bands.
        if (parts.normalization == normalization::amplitude && parts.transform == transform_kind::cqt)
            divisor = std::min(divisor, noise_bandwidth * std::max(1.0, bands.quality() / hertz / parts.max_window));
        // Positions count semitones from A, which is class 9.
        const long note = std::lround(bands.scale.position_of(hertz)) + 9;
        shares.push_back({static_cast<std::size_t>(note % 12 + 12) % pitch_classes, static_cast<float>(1 / divisor)});
    }
    return shares;
}

class pitch_class_step final : public audio_step {
public:
    explicit pitch_class_step(const chain_parts& parts)
        : audio_step(step_reach::frame, parts.layout.cell_count()), shares_(shares_of(parts.source)) {}

    void apply(std::span<float> frames, float* out) override {
        for (const float* power = frames.data(); power != frames.data() + frames.size(); out += pitch_classes) {
            std::fill_n(out, pitch_classes, 0.0F);
            for (const band_share& share : shares_)
                out[share.pitch_class] += share.weight * *power++;
        }
    }

private:
    std::vector<band_share> shares_;
};

}  // namespace

source_layout with_pitch_classes(source_layout layout, const band_part& bands) {
    if (!bands.is_folded())
        return layout;
    layout.memory += static_cast<double>(layout.cell_count() * sizeof(float));
    layout.frequencies.resize(pitch_classes);
    for (std::size_t index = 0; index < pitch_classes; ++index)
        layout.frequencies[index] = layout.extent.scale.hz_at(static_cast<double>(index) - 9);
    return layout;
}

step_ptr make_pitch_classes(const step_setting& setting) {
    return setting.parts.source.bands.is_folded() ? std::make_unique<pitch_class_step>(setting.parts) : nullptr;
}

}  // namespace kfft::detail
