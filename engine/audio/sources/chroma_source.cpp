// Pitch classes: the power of another source's notes, summed over the octaves.
#include "audio/sources/source.hpp"

#include "audio/steps/band_map.hpp"

#include <algorithm>
#include <cmath>

namespace kfft::detail {
namespace {

constexpr std::size_t pitch_classes = 12;
constexpr std::size_t largest_batch = 16;

source_parts notes_of(source_parts parts) {
    parts.bands.scale.kind = freq_scale::note;
    return parts;
}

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
        if (parts.normalization == normalization::amplitude && bands.is_constant_q)
            divisor = std::min(divisor, noise_bandwidth * std::max(1.0, bands.quality() / hertz / parts.max_window));
        // Positions count semitones from A, which is class 9.
        const long note = std::lround(bands.scale.position_of(hertz)) + 9;
        shares.push_back({static_cast<std::size_t>(note % 12 + 12) % pitch_classes, static_cast<float>(1 / divisor)});
    }
    return shares;
}

class chroma_source final : public audio_source {
public:
    chroma_source(const source_parts& parts, checkpoint& progress)
        : notes_(make_source(notes_of(parts), progress)), channels_(parts.input.kept()), shares_(shares_of(parts)),
          power_(largest_batch * channels_ * shares_.size()) {}

    std::size_t push(const audio_block& block) override { return notes_->push(block); }
    void finish() override { notes_->finish(); }

    std::size_t next(source_form, std::size_t most, float* frames) override {
        const std::size_t count = notes_->next(source_form::power, std::min(most, largest_batch), power_.data());
        std::fill_n(frames, count * channels_ * pitch_classes, 0.0F);
        const float* power = power_.data();
        for (std::size_t row = 0; row < count * channels_; ++row)
            for (const band_share& share : shares_)
                frames[row * pitch_classes + share.pitch_class] += share.weight * *power++;
        return count;
    }

    void reset() override { notes_->reset(); }
    std::string use_backend(const backend_part& backend) override { return notes_->use_backend(backend); }
    std::optional<std::string> take_warning() override { return notes_->take_warning(); }

private:
    std::unique_ptr<audio_source> notes_;
    std::size_t channels_;
    std::vector<band_share> shares_;
    std::vector<float> power_;
};

}  // namespace

source_layout chroma_layout(const source_parts& parts) {
    source_layout layout = layout_of(notes_of(parts));
    layout.memory += static_cast<double>(largest_batch * layout.cell_count() * sizeof(float));
    layout.extent = parts.bands.extent();
    layout.frequencies.resize(pitch_classes);
    for (std::size_t index = 0; index < pitch_classes; ++index)
        layout.frequencies[index] = layout.extent.scale.hz_at(static_cast<double>(index) - 9);
    return layout;
}

std::unique_ptr<audio_source> make_chroma_source(const source_parts& parts, checkpoint& progress) {
    return std::make_unique<chroma_source>(parts, progress);
}

}  // namespace kfft::detail
