#include "audio/stft/window_energy.hpp"

#include <kfft/error.hpp>

#include <algorithm>
#include <cmath>

namespace kfft::detail {
namespace {

input_part before_emphasis(input_part input) {
    input.pre_emphasis = 0;
    return input;
}

}  // namespace

window_energy::window_energy(const source_parts& source, const cepstral_part& part, double unit)
    : stream_(source.input, source.framing, true),
      conditioner_(part.energy == energy_kind::raw ? before_emphasis(source.input) : source.input, source.framing),
      weights_(part.energy == energy_kind::raw ? std::vector(source.framing.window_size, 1.0)
                                               : source.window.weights(source.framing.window_size).weights),
      channels_(source.input.kept()), averaged_(source.input.transformed() / channels_),
      gain_(source.input.gain * source.input.gain * unit * unit / static_cast<double>(averaged_)),
      floor_(part.energy_floor) {}

void window_energy::push(const audio_block& block) {
    if (stream_.push(block) != block.length)
        throw backend_error("the energy has fallen out of step with the spectrum");
}

std::size_t window_energy::next(std::span<float> energies) {
    std::size_t done = 0;
    for (window_batch window; done < energies.size() && (window = stream_.take(1)).count != 0;)
        for (std::size_t channel = 0; channel < channels_; ++channel) {
            double total = 0;
            for (std::size_t other = 0; other < averaged_; ++other)
                total += sum_of_squares(window.at(0, channel + other));
            energies[done++] = logarithm_of(total * gain_);
        }
    return done;
}

void window_energy::read_clip(audio_block clip, std::span<float> energies, checkpoint& progress) {
    while (!energies.empty() && !progress.stopped()) {
        if (const std::size_t count = next(energies.first(channels_)); count != 0) {
            energies = energies.subspan(count);
            progress.pass(count * averaged_ * weights_.size());
        } else if (clip.length != 0) {
            const std::size_t taken = stream_.push(clip);
            clip.offset += taken;
            clip.length -= taken;
        } else {
            stream_.finish();
        }
    }
}

double window_energy::sum_of_squares(const float* window) {
    const float* samples = conditioner_.apply(window) + stream_.layout().offset;
    double total = 0;
    for (std::size_t i = 0; i < weights_.size(); ++i) {
        const double weighted = weights_[i] * samples[i];
        total += weighted * weighted;
    }
    return total;
}

float window_energy::logarithm_of(double energy) const {
    return static_cast<float>(std::log(std::max(energy, floor_)));
}

}  // namespace kfft::detail
