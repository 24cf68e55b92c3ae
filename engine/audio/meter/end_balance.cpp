#include "audio/meter/end_balance.hpp"

#include "audio/sources/source.hpp"
#include "common/windows.hpp"
#include "fft/vector_math.hpp"

#include <algorithm>

namespace kfft::detail {
namespace {

/// Beyond this length, a window's shape is known well enough.
constexpr std::size_t longest_model = 1024;
constexpr double blocks_in_cycle = 8;
constexpr double fewest_blocks = 32;

/// The sample that two mirrors, at the ends of this many, show at any number.
std::int64_t mirrored(std::int64_t number, std::int64_t count) {
    const std::int64_t turn = (number < 0 ? -1 - number : number) % (2 * count);
    return std::min(turn, 2 * count - 1 - turn);
}

}  // namespace

end_balance::end_balance(const averaged_parts& parts)
    : band_count_(parts.chain.layout.frequencies.size()), averaged_(parts.source.input.averaged()) {
    const source_parts& source = parts.source;
    const auto add_group = [&](std::size_t first, std::size_t end, std::int64_t start, std::size_t length) {
        const double cycle = source.rate() / std::max(parts.chain.layout.frequencies[end - 1], 1e-9);
        const double block = std::max(1.0, std::min(cycle / blocks_in_cycle, double(length) / fewest_blocks));
        std::vector<double> squares = source.window.weights(std::min(length, longest_model)).weights;
        for (double& weight : squares)
            weight *= weight;
        groups_.push_back({first, end, start, std::int64_t(length), std::int64_t(block), std::move(squares)});
    };
    if (parts.lags() || source.bands.is_folded())
        return;
    if (source.transform == transform_kind::stft)
        add_group(0, band_count_, parts.first_sample, source.framing.window_size);
    if (source.transform != transform_kind::multi)
        return;
    const std::vector<std::size_t> sizes = multi_window_sizes(source);
    for (std::size_t first = 0, end = 1; first < sizes.size(); ++end)
        if (end == sizes.size() || sizes[end] != sizes[first]) {
            add_group(first, end, -std::int64_t(sizes[first] / 2), sizes[first]);
            first = end;
        }
}

void end_balance::apply(padded_sound& sound, std::int64_t centre, std::span<float> frame) const {
    for (const group& bands : groups_) {
        const std::int64_t first = centre + bands.start;
        if (first >= 0 && first + bands.length <= sound.length())
            continue;
        for (std::size_t channel = 0; channel * band_count_ < frame.size(); ++channel) {
            const double gain = gain_of(bands, sound, first, channel);
            for (std::size_t band = bands.first_band; band < bands.end_band; ++band) {
                float& power = frame[channel * band_count_ + band];
                power = static_cast<float>(std::min<double>(power * gain, highest_power));
            }
        }
    }
}

double end_balance::gain_of(const group& bands, padded_sound& sound, std::int64_t first, std::size_t channel) const {
    const auto power_of = [&](std::int64_t from, std::int64_t until) {
        double power = 0;
        for (std::size_t each = channel; each < channel + averaged_; ++each) {
            const std::span samples(sound.at(each, from), sound.at(each, until));
            const double mean = samples.size() == 1 ? samples[0] : mean_of(samples);
            power += mean * mean;
        }
        return power;
    };
    const std::int64_t end = first + bands.length;
    // Samples beyond the window may or may not have come yet, so they must not count.
    const std::int64_t known = std::min(end, sound.length());
    double held = 0;
    double wanted = 0;
    for (std::int64_t from = first; from < end && known > 0; from += bands.block) {
        const std::int64_t count = std::min(bands.block, end - from);
        const std::int64_t middle = from + count / 2;
        const double weight = bands.window_squares[(middle - first) * std::ssize(bands.window_squares) / bands.length];
        double power = power_of(from, from + count);
        held += weight * power;
        if (middle < 0 || middle >= known) {
            const std::int64_t image = std::max<std::int64_t>(mirrored(middle, known) - count / 2, 0);
            power = power_of(image, std::min(image + count, known));
        }
        wanted += weight * power;
    }
    return held > 0 ? wanted / held : 1;
}

}  // namespace kfft::detail
