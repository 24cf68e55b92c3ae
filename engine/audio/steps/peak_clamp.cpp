// Raises each channel's levels to a depth under its highest in the packet.
#include "audio/steps/step.hpp"

#include "fft/vector_math.hpp"

#include <algorithm>
#include <limits>

namespace kfft::detail {
namespace {

class peak_clamp final : public audio_step {
public:
    explicit peak_clamp(const step_setting& setting)
        : audio_step(step_reach::packet), depth_(static_cast<float>(setting.parts.packet.clamp_depth)),
          bands_(setting.parts.layout.frequencies.size()), peaks_(setting.parts.layout.channels, no_peak),
          row_size_(setting.size / peaks_.size()) {}

    void note(std::span<const float> frames, std::size_t) override {
        for_each_run(frames, [](float& peak, std::span<const float> run) { peak = std::max(peak, highest_of(run)); });
    }
    void apply(std::span<float> frames, float*) override {
        for_each_run(frames, [this](float peak, std::span<float> run) { raise_to(run, peak - depth_); });
    }
    void reset() override { std::ranges::fill(peaks_, no_peak); }

private:
    static constexpr float no_peak = -std::numeric_limits<float>::infinity();

    /// Calls visit(peak, run) for each run of levels that belong to one channel. An energy may follow the run.
    template <class Level, class Visit>
    void for_each_run(std::span<Level> frames, Visit visit) {
        if (peaks_.size() == 1 && row_size_ == bands_)
            return visit(peaks_.front(), frames);
        for (std::size_t row = 0; row * row_size_ < frames.size(); ++row)
            visit(peaks_[row % peaks_.size()], frames.subspan(row * row_size_, bands_));
    }

    float depth_;
    std::size_t bands_;
    std::vector<float> peaks_;
    std::size_t row_size_;
};

}  // namespace

step_ptr make_peak_clamp(const step_setting& setting) {
    return setting.parts.packet.clamp_depth != 0 ? std::make_unique<peak_clamp>(setting) : nullptr;
}

}  // namespace kfft::detail
