#include "audio/steps/step.hpp"

#include <algorithm>

namespace kfft::detail {
namespace {

/// In the order in which they run.
constexpr std::array step_makers{make_phases, make_pitch_classes, make_smoothing, make_unit,
                                 make_energy, make_peak_clamp,    make_cepstrum,  make_band_norm};

/// Stays in the first or second cache.
constexpr std::size_t cached_floats = 8192;

}  // namespace

chain_steps steps_for(const chain_parts& parts, const window_stream& windows, checkpoint& progress) {
    chain_steps steps{step_row(parts.source_cells() * (parts.scale.has_phases() ? 2 : 1)), step_row(0)};
    step_row* row = &steps.for_frames;
    for (const auto make : step_makers)
        if (step_ptr step = make({parts, windows, progress, row->output_size()})) {
            if (step->reach == step_reach::packet && row == &steps.for_frames)
                row = &(steps.for_packets = step_row(row->output_size()));
            row->add(std::move(step));
        }
    if (row == &steps.for_frames)
        steps.for_packets = step_row(row->output_size());
    return steps;
}

void step_row::add(step_ptr step) {
    rooms_.emplace_back(step->new_size ? cached_batch() * output_size() : 0);
    sizes_.push_back(step->new_size.value_or(output_size()));
    reach_ = std::max(reach_, step->reach);
    is_in_place_ = is_in_place_ && !step->new_size;
    steps_.push_back(std::move(step));
}

std::size_t step_row::cached_batch() const {
    return std::max<std::size_t>(1, cached_floats / input_size());
}

float* step_row::place_before(std::size_t index, float* out) {
    for (; index < size(); ++index)
        if (!rooms_[index].empty())
            return rooms_[index].data();
    return out;
}

std::span<float> step_row::run(std::size_t count, float* out, std::size_t end) {
    std::span frames(input_for(out), count * input_size());
    for (std::size_t index = 0; index < std::min(end, size()) && count != 0; ++index) {
        const std::span results(place_before(index + 1, out), count * sizes_[index + 1]);
        steps_[index]->apply(frames, results.data());
        frames = results;
    }
    return frames;
}

void step_row::reset() {
    for (const step_ptr& step : steps_)
        step->reset();
}

}  // namespace kfft::detail
