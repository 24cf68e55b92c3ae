#include "audio/meter/dc_remover.hpp"

#include "fft/vector_math.hpp"

#include <algorithm>
#include <cmath>

namespace kfft::detail {
namespace {

/// A transform in floats leaves less than this share of a bin's power in the others.
constexpr double rounding_share = 1e-12;

std::vector<float> power_of_constant(chain_parts parts) {
    input_part& input = parts.source.input;
    // In a radio's spectrum, that is where a carrier lies if the receiver is tuned to it.
    if (input.is_iq)
        return {0};
    input.format.channels = 1;
    input.channels = channel_mode::separate;
    // The second window is clear of the step that pre-emphasis finds at the start.
    parts.source.framing.hop_size = 1;
    parts.layout = layout_of(parts.source);
    parts.backend = {};
    return response_to_dc(std::move(parts), 1);
}

}  // namespace

dc_remover::dc_remover(const averaged_parts& bins)
    : shape_(power_of_constant(bins.chain)), window_size_(static_cast<double>(bins.source.framing.window_size)),
      first_cycle_(window_size_ > 4 ? bins.source.framing.fft_size / bins.source.framing.window_size : 0) {
    const double least = rounding_share * highest_of(shape_);
    while (!shape_.empty() && shape_.back() <= least)
        shape_.pop_back();
    untouched_.resize(shape_.size());
}

std::size_t dc_remover::lobe_size() const {
    const auto has_ended = [&](float power) { return power < 1e-4 * shape_[0]; };
    return static_cast<std::size_t>(std::ranges::find_if(shape_, has_ended) - shape_.begin());
}

void dc_remover::apply(std::span<float> power, double squared_mean, double length) {
    if (shape_.empty() || shape_[0] == 0 || power[0] == 0)
        return;
    // Both are in units of the squared offset. A short interval has a mean from its bass too, but no more than this.
    const double at_dc = double{power[0]} / shape_[0];
    const double offset = std::min(squared_mean, at_dc);
    // An offset that drifts is more than its mean, but has nearly its shape. With Hann's window, this is a fifth of a
    // bin.
    constexpr double drift_width = 0.15;
    if (first_cycle_ != 0 && first_cycle_ < shape_.size() &&
        power[first_cycle_] <= shape_[first_cycle_] * (at_dc + drift_width * (at_dc - offset))) {
        std::copy_n(power.begin(), untouched_.size(), untouched_.begin());
        take_out(power, at_dc, 1);
        // A drift also reaches just past the lobe. If nothing is higher than that, the drift is the sound.
        const auto near = power.first(std::min(lobe_size() + first_cycle_, power.size()));
        if (highest_of(near) < highest_of(power) || highest_of(power) == 0)
            return;
        std::ranges::copy(untouched_, power.begin());
    }
    // Powers add only if the offset and the sound are unrelated, and the ends of the interval relate them this much.
    take_out(power, offset, offset / at_dc * std::clamp(window_size_ / length, 0.01, 1.0));
}

void dc_remover::take_out(std::span<float> power, double offset, double relation) const {
    // What is left is the least sound s for which power = dc + s + 2 × relation × √(dc × s).
    constexpr double rounded_up = 1 + 1e-5;
    for (std::size_t bin = 0; bin < shape_.size(); ++bin) {
        const double dc = offset * shape_[bin] * rounded_up;
        const double shared = relation * std::sqrt(dc);
        const double amplitude = std::sqrt(shared * shared + std::max(power[bin] - dc, 0.0)) - shared;
        power[bin] = static_cast<float>(amplitude * amplitude);
    }
    if (highest_of(power) <= rounding_share * offset * highest_of(shape_))
        std::ranges::fill(power, 0.0F);
}

}  // namespace kfft::detail
