// A steep step is not enough: a lossless mix with a dull voice in it has one too. What marks an encoder is that nothing
// is left above the step but the rounding of the samples.
#include "audio/cliff_finder.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace kfft::detail {
namespace {

/// In Hz. The levels beside a cliff are the medians of two stretches this wide, each this far from it.
constexpr double stretch_width = 600;
constexpr double stretch_gap = 200;
constexpr double lowest_cliff = 2500;
/// As a share of half the rate. Converters cut from 0.94 on, and LAME at 320 kbit/s up to 0.93.
constexpr double highest_cliff = 0.935;

/// In dB. Where there is more than rounding above it, a cliff must be tall.
constexpr double least_drop = 15;
constexpr double tall_drop = 30;
/// In dB per hertz. Dither at 16 bits and 44.1 kHz lies at -140.
constexpr double empty_level = -135;
/// A frame whose strongest bin is below this tells nothing.
constexpr float silent_power = 1e-12F;

option_set options_for(unsigned rate) {
    const std::size_t size = std::bit_ceil(std::clamp<std::size_t>(rate / 24, 64, 65536));
    return {{"fft-size", size},  {"hop-size", size}, {"window", "blackman-harris"},
            {"padding", "none"}, {"unit", "power"},  {"normalization", "density"}};
}

/// Levels in dB, one for each bin.
struct curve {
    [[nodiscard]] double quantile(double from_hz, double to_hz, double share = 0.5) const {
        const auto bin = [&](double hz) { return std::min(std::ptrdiff_t(hz / step), std::ssize(levels) - 1); };
        std::vector<double> part(levels.begin() + bin(from_hz), levels.begin() + bin(to_hz) + 1);
        const auto place = part.begin() + std::ptrdiff_t(share * double(part.size() - 1));
        std::nth_element(part.begin(), place, part.end());
        return *place;
    }
    [[nodiscard]] double below(double hz) const { return quantile(hz - stretch_gap - stretch_width, hz - stretch_gap); }
    [[nodiscard]] double above(double hz) const { return quantile(hz + stretch_gap, hz + stretch_gap + stretch_width); }
    [[nodiscard]] double drop(double hz) const { return below(hz) - above(hz); }

    /// The highest frequency near `hz` that is still above the middle of the drop.
    [[nodiscard]] double edge_near(double hz) const {
        const double middle = (below(hz) + above(hz)) / 2;
        double edge = hz + stretch_gap + stretch_width / 2;
        while (edge > hz - stretch_width && quantile(edge - 2 * step, edge + 2 * step) < middle)
            edge -= step;
        return edge;
    }

    double step;
    std::vector<double> levels{};
};

}  // namespace

cliff_finder::cliff_finder(const audio_format& format)
    : analyser_(options_for(format.rate), format), frame_(analyser_.frame_size()), power_sums_(frame_.size()),
      log_sums_(frame_.size()) {}

void cliff_finder::push(audio_block block) {
    while (block.length != 0) {
        const std::size_t taken = analyser_.push(block);
        block.offset += taken;
        block.length -= taken;
        while (analyser_.next(frame_))
            add_frame();
    }
}

void cliff_finder::add_frame() {
    if (std::all_of(frame_.begin(), frame_.end(), [](float power) { return power < silent_power; }))
        return;
    for (std::size_t bin = 0; bin < frame_.size(); ++bin) {
        const float power = frame_[bin] + 1e-24F;
        power_sums_[bin] += power;
        // A float's bits are its logarithm to within 0.2 dB, and far quicker to get.
        log_sums_[bin] += std::bit_cast<std::int32_t>(power);
    }
    ++frames_;
}

std::optional<double> cliff_finder::cutoff() const {
    // Fewer leave the levels to chance.
    if (frames_ < 4)
        return std::nullopt;
    // The mean power shows a band that an encoder fills only now and then. The typical level is blind to clipping.
    const double top = analyser_.frequencies().back();
    curve mean{analyser_.frequencies()[1]};
    curve typical = mean;
    for (std::size_t bin = 0; bin < frame_.size(); ++bin) {
        mean.levels.push_back(10 * std::log10(power_sums_[bin] / double(frames_)));
        typical.levels.push_back(10 * std::log10(2.0) * (log_sums_[bin] / double(frames_) / (1 << 23) - 126.94));
    }

    // From the top down, each stretch of frequencies that passes is one cliff, which lies where the drop is greatest.
    double greatest = 0;
    double edge = 0;
    for (auto bin = std::ptrdiff_t((top - stretch_gap) / mean.step); double(bin) * mean.step > lowest_cliff; --bin) {
        const double hz = double(bin) * mean.step;
        const curve& steeper = mean.drop(hz) > typical.drop(hz) ? mean : typical;
        const double drop = steeper.drop(hz);
        const bool is_empty_above = typical.above(hz) <= empty_level || typical.drop(hz) >= tall_drop;
        const bool stays_down = typical.quantile(hz + stretch_gap, top, 0.75) <= steeper.below(hz) - least_drop;
        // The faint splashes that clicks leave above a cliff have edges too.
        const bool has_sound_below = mean.below(hz) > empty_level + 5 || typical.drop(hz) > least_drop / 2;
        const bool is_cliff = drop >= least_drop && is_empty_above && stays_down && has_sound_below;
        if (is_cliff && drop > greatest) {
            greatest = drop;
            edge = steeper.edge_near(hz);
        } else if (!is_cliff && greatest > 0) {
            if (edge <= highest_cliff * top)
                break;
            greatest = 0;
        }
    }
    return greatest > 0 && edge <= highest_cliff * top ? std::optional(edge) : std::nullopt;
}

}  // namespace kfft::detail
