// Puts the logarithm of a window's energy after each channel's levels. The cepstrum gives it its place.
#include "audio/steps/step.hpp"

#include "audio/stft/window_stream.hpp"

#include <algorithm>
#include <cmath>

namespace kfft::detail {
namespace {

input_part as_measured(input_part input, energy_kind kind) {
    if (kind == energy_kind::raw)
        input.pre_emphasis = 0;
    return input;
}

class energy_step final : public audio_step {
public:
    energy_step(const chain_parts& parts, const window_stream& stream)
        : audio_step(step_reach::frame, parts.levels_size() + parts.layout.channels), parts_(parts), stream_(stream),
          input_(conditioning_of(as_measured(parts.source.input, parts.cepstral.energy), parts.source.framing)),
          row_(input_.changes_nothing() ? 0 : input_.fft_size),
          weights_(parts.cepstral.energy == energy_kind::raw
                       ? std::vector(parts.source.framing.window_size, 1.0)
                       : parts.source.window.weights(parts.source.framing.window_size).weights) {}

    void apply(std::span<float> frames, float* out) override {
        const input_part& input = parts_.source.input;
        const double gain = input.gain * input.gain * parts_.sample_unit * parts_.sample_unit / input.averaged();
        const std::size_t bands = parts_.layout.frequencies.size();
        const window_batch& windows = stream_.latest();
        for (std::size_t row = 0; row * bands < frames.size(); ++row) {
            const std::size_t frame = row / input.kept();
            double total = 0;
            // The frame of silence has no window.
            for (std::size_t other = 0; other < input.averaged() && frame < windows.count; ++other)
                total += sum_of_squares(windows.at(frame, row % input.kept() + other));
            out = std::copy_n(&frames[row * bands], bands, out);
            *out++ = static_cast<float>(std::log(std::max(total * gain, parts_.cepstral.energy_floor)));
        }
    }

private:
    [[nodiscard]] double sum_of_squares(const float* window) {
        if (!row_.empty())
            input_.write(place_of(window, input_), row_.data());
        return sum_of(weights_.size(), [weights = weights_.data(),
                                        samples = row_.empty() ? window : &row_[input_.offset]](std::size_t i) {
            const double weighted = weights[i] * samples[i];
            return weighted * weighted;
        });
    }

    const chain_parts& parts_;
    const window_stream& stream_;
    window_conditioning input_;
    aligned_floats row_;
    std::vector<double> weights_;
};

}  // namespace

step_ptr make_energy(const step_setting& setting) {
    const bool is_wanted = setting.parts.cepstral.energy != energy_kind::none;
    return is_wanted ? std::make_unique<energy_step>(setting.parts, setting.windows) : nullptr;
}

}  // namespace kfft::detail
