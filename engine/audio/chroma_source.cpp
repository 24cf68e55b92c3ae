// Pitch classes: the power of another source's notes, summed over the octaves.
#include "audio/source.hpp"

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

class chroma_source final : public audio_source {
public:
    chroma_source(const source_parts& parts, checkpoint& progress)
        : notes_(make_source(notes_of(parts), progress)), channels_(parts.input.kept()), count_(parts.bands.count),
          power_(largest_batch * channels_ * count_) {
        // Positions count semitones from A, which is class 9.
        const long first = std::lround(parts.bands.scale.position_of(parts.bands.min_freq)) + 9;
        first_class_ = static_cast<std::size_t>(first % 12 + 12);
    }

    std::size_t push(const audio_block& block) override { return notes_->push(block); }
    void finish() override { notes_->finish(); }

    std::size_t next(source_form, std::size_t most, float* frames) override {
        const std::size_t count = notes_->next(source_form::power, std::min(most, largest_batch), power_.data());
        std::fill_n(frames, count * channels_ * pitch_classes, 0.0F);
        for (std::size_t row = 0; row < count * channels_; ++row)
            for (std::size_t note = 0; note < count_; ++note)
                frames[row * pitch_classes + (first_class_ + note) % pitch_classes] += power_[row * count_ + note];
        return count;
    }

    void reset() override { notes_->reset(); }
    std::string use_backend(const backend_part& backend) override { return notes_->use_backend(backend); }
    std::optional<std::string> take_warning() override { return notes_->take_warning(); }

private:
    std::unique_ptr<audio_source> notes_;
    std::size_t channels_;
    std::size_t count_;
    std::size_t first_class_ = 0;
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
