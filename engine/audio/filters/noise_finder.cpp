#include "audio/filters/noise_finder.hpp"

#include "kernels/simd/filter_kernels.hpp"

namespace kfft::detail {

noise_finder::noise_finder(const noise_frames& frames, unsigned channels, const cpu::instruction_set& set)
    : kernels_(*set.floats.filters), channels_(channels), last_bin_(frames.size / 2), bins_(frames.bins),
      power_(1, bins_ + 2 * simd::widest_floats), histories_(3 * std::size_t{channels}, bins_),
      ratios_(channels, bins_), highest_(2, bins_) {}

void noise_finder::keep_noise(planes& spectra, const noise_levels& levels, float most) {
    float* power = power_[0] + simd::widest_floats;
    for (std::size_t channel = 0; channel < channels_; ++channel) {
        kernels_.weigh_power(spectra[channel], levels.weights[channel], bins_, power);
        // Mirror images would count the outer bins twice, and let chance open them. Plain noise stands in.
        std::fill_n(power - simd::bin_neighbours, simd::bin_neighbours, 1.0F);
        std::fill_n(power + last_bin_ + 1, simd::bin_neighbours, 1.0F);
        kernels_.estimate_ratios(power, bins_,
                                 {histories_[3 * channel], histories_[3 * channel + 1], histories_[3 * channel + 2]},
                                 ratios_[channel]);
    }
    if (channels_ > 1)
        link_channels(levels);
    for (unsigned channel = 0; channel < channels_; ++channel)
        kernels_.keep_noise(spectra[channel], ratios_[channel], bins_, most);
}

/// Every channel takes the ratio of the one that hears a bin best, so a source stays in its place. Only a channel whose
/// noise is much stronger there gets a lower ratio, or its hum would come back whenever another channel speaks.
void noise_finder::link_channels(const noise_levels& levels) {
    constexpr float like_noise = 4;
    highest_.clear();
    vectorised([&, count = bins_, best_ratio = highest_[0], loudest = highest_[1]] {
        for (unsigned channel = 0; channel < channels_; ++channel) {
            const float* ratios = ratios_[channel];
            const float* noise = levels.power[channel];
            for (std::size_t bin = 0; bin < count; ++bin) {
                best_ratio[bin] = std::max(best_ratio[bin], ratios[bin]);
                loudest[bin] = std::max(loudest[bin], ratios[bin] * noise[bin]);
            }
        }
        for (unsigned channel = 0; channel < channels_; ++channel) {
            float* ratios = ratios_[channel];
            const float* weights = levels.weights[channel];
            for (std::size_t bin = 0; bin < count; ++bin)
                ratios[bin] = std::min(best_ratio[bin], like_noise * loudest[bin] * weights[bin]);
        }
    });
}

}  // namespace kfft::detail
