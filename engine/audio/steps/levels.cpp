// The steps from a source's values to levels in their unit.
#include "audio/steps/step.hpp"

#include "audio/steps/unit_scale.hpp"
#include "common/smoother.hpp"
#include "fft/vector_math.hpp"

#include <cmath>
#include <limits>

namespace kfft::detail {
namespace {

class phase_step final : public audio_step {
public:
    explicit phase_step(const step_setting& setting)
        : audio_step(step_reach::frame, setting.size / 2), scale_(setting.parts.scale) {}

    void apply(std::span<float> frames, float* out) override {
        if (scale_.gate)
            take_phases(frames, out, static_cast<float>(scale_.gate->least_power), scale_.gate->offset);
        else
            take_phases(frames, out);
    }

private:
    const scale_part& scale_;
};

class smoothing_step final : public audio_step {
public:
    explicit smoothing_step(const step_setting& setting)
        : audio_step(step_reach::earlier_frames), parts_(setting.parts),
          smoother_(setting.size, parts_.frame_time(), parts_.smoothing) {}

    void apply(std::span<float> frames, float*) override {
        smoother_.set_time_constant(parts_.frame_time(), parts_.smoothing);
        smoother_.apply(frames);
    }
    void reset() override { smoother_.reset(); }

private:
    const chain_parts& parts_;
    smoother smoother_;
};

class unit_step final : public audio_step {
public:
    explicit unit_step(const chain_parts& parts) : audio_step(step_reach::frame), parts_(parts) {}

    void apply(std::span<float> frames, float*) override {
        unit_scale(parts_.scale).from_power(frames);
        // A logarithm has the samples' unit in its offset.
        if (parts_.sample_unit == 1 || parts_.scale.unit == unit::db)
            return;
        const double factor = std::pow(parts_.sample_unit, parts_.scale.unit == unit::power ? 2 : 1);
        for (float& level : frames)
            level = static_cast<float>(std::min<double>(level * factor, std::numeric_limits<float>::max()));
    }

private:
    const chain_parts& parts_;
};

}  // namespace

step_ptr make_phases(const step_setting& setting) {
    return setting.parts.scale.unit == unit::phase ? std::make_unique<phase_step>(setting) : nullptr;
}

step_ptr make_smoothing(const step_setting& setting) {
    return setting.parts.smoothing > 0 ? std::make_unique<smoothing_step>(setting) : nullptr;
}

step_ptr make_unit(const step_setting& setting) {
    return setting.parts.scale.unit != unit::phase ? std::make_unique<unit_step>(setting.parts) : nullptr;
}

}  // namespace kfft::detail
