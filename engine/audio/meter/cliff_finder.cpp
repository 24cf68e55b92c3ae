// A steep step is not enough: a lossless mix with a dull voice in it has one too. What marks an encoder is that nothing
// is left above the step but the rounding of the samples.
#include "audio/meter/cliff_finder.hpp"

#include "common/float_lanes.hpp"
#include "fft/vector_math.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>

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
/// A cliff ends a broad plateau, which lies at least this far above its foot. A tone has none.
constexpr double least_plateau = 10;
/// Rounding is as strong just above a cliff as at the top of the spectrum, to within this.
constexpr double flat_slack = 1.5;
/// In dB per hertz, against the level of the whole sound. Dither at 16 bits lies at -120 under music at -20 dB.
constexpr double empty_level = -112;
constexpr double faint_level = -107;
/// In Hz. DC and rumble are no measure of the sound.
constexpr double lowest_sound = 150;
/// A frame whose strongest bin has less than this share of the loudest one's power tells nothing.
constexpr float silent_share = 1e-7F;
/// Every window would add a quarter to a meter's time. So after these seconds, one is read in place of this many.
constexpr double least_full_seconds = 4;
constexpr unsigned thinning = 16;
/// Fewer frames leave the levels to chance. While more are coming, it pays to wait for them.
constexpr std::size_t least_frames = 4;
constexpr std::size_t first_look = 32;

std::size_t window_size_for(double rate) {
    return std::bit_ceil(static_cast<std::size_t>(std::clamp(rate / 24, 64.0, 65536.0)));
}

option_set options_for(const channel_part& stored) {
    const std::size_t size = window_size_for(stored.format.rate);
    return {{opt::fft_size, size},
            {opt::hop_size, size},
            {opt::window, window_shape::blackman_harris},
            {opt::padding, padding::none},
            {opt::unit, unit::power},
            {opt::normalization, normalization::density},
            {opt::input_channel, stored.only_channel ? *stored.only_channel + 1 : 0}};
}

/// Levels in dB, one for each bin.
struct curve {
    [[nodiscard]] std::span<const double> between(double from_hz, double to_hz) const {
        const auto bin = [&](double hz) { return std::min(std::ptrdiff_t(hz / step), std::ssize(levels) - 1); };
        return {levels.begin() + bin(from_hz), levels.begin() + bin(to_hz) + 1};
    }
    [[nodiscard]] double quantile(double from_hz, double to_hz, double share = 0.5) const {
        const std::span<const double> stretch = between(from_hz, to_hz);
        const std::span<double> part = scratch.first(stretch.size());
        std::ranges::copy(stretch, part.begin());
        const auto place = part.begin() + std::ptrdiff_t(share * double(part.size() - 1));
        std::nth_element(part.begin(), place, part.end());
        return *place;
    }
    [[nodiscard]] double below(double hz) const { return quantile(hz - stretch_gap - stretch_width, hz - stretch_gap); }
    [[nodiscard]] double above(double hz) const { return quantile(hz + stretch_gap, hz + stretch_gap + stretch_width); }
    [[nodiscard]] double drop(double hz) const { return below(hz) - above(hz); }
    /// At least the drop, and far quicker to get.
    [[nodiscard]] double most_drop(double hz) const {
        return std::ranges::max(between(hz - stretch_gap - stretch_width, hz - stretch_gap)) -
               std::ranges::min(between(hz + stretch_gap, hz + stretch_gap + stretch_width));
    }

    /// The highest frequency near `hz` that is still above the middle of the drop.
    [[nodiscard]] double edge_near(double hz) const {
        const double middle = (below(hz) + above(hz)) / 2;
        double edge = hz + stretch_gap + stretch_width / 2;
        while (edge > hz - stretch_width && quantile(edge - 2 * step, edge + 2 * step) < middle)
            edge -= step;
        return edge;
    }

    double step;
    std::span<double> levels;
    std::span<double> scratch;
};

struct cliff {
    /// In dB; 0 where there is no cliff.
    double drop = 0;
    double edge = 0;
    /// Whether what lies under it is next to nothing too, such as dither that was resampled.
    bool is_faint = false;
    /// Whether the mean power drops too, and not only the typical level.
    bool is_constant = false;
};

/// The mean power shows a band that an encoder fills only now and then. The typical level is blind to clipping.
cliff cliff_at(double hz, const curve& mean, const curve& typical, double top) {
    if (std::max(mean.most_drop(hz), typical.most_drop(hz)) < least_drop)
        return {};
    const curve& steeper = mean.drop(hz) > typical.drop(hz) ? mean : typical;
    if (steeper.drop(hz) < least_drop)
        return {};
    const bool is_empty_above = typical.above(hz) <= empty_level || typical.drop(hz) >= tall_drop ||
                                std::abs(typical.above(hz) - typical.quantile(top - stretch_width, top)) <= flat_slack;
    const bool stays_down = typical.quantile(hz + stretch_gap, top, 0.75) <= steeper.below(hz) - least_drop;
    const bool has_plateau = mean.quantile(hz / 2, hz - stretch_gap, 0.25) >= steeper.above(hz) + least_plateau;
    const bool is_faint = mean.below(hz) <= faint_level;
    // The faint splashes that clicks leave above a cliff have edges too.
    const bool is_splash = is_faint && typical.drop(hz) <= least_drop / 2;
    if (!is_empty_above || !stays_down || !has_plateau || is_splash)
        return {};
    return {steeper.drop(hz), steeper.edge_near(hz), is_faint, mean.drop(hz) >= least_drop};
}

}  // namespace

cliff_finder::cliff_finder(const channel_part& stored, double full_seconds)
    : analyser_(options_for(stored), stored.format), window_size_(window_size_for(stored.format.rate)),
      full_windows_(std::max(full_seconds, least_full_seconds) * stored.format.rate / double(window_size_)),
      frame_(analyser_.frame_size()), power_sums_(frame_.size()), log_sums_(frame_.size()), curves_(3 * frame_.size()) {
    ahead_.reserve(8);
}

void cliff_finder::push(audio_block block) {
    while (block.length != 0) {
        const bool is_thinned = double(windows_) >= full_windows_;
        std::size_t taken = std::min<std::size_t>(block.length, window_size_ - position_ % window_size_);
        if (!is_thinned || windows_ % thinning == 0)
            taken = analyser_.push({block.planes, block.offset, taken});
        block.offset += taken;
        block.length -= taken;
        position_ += taken;
        if (position_ % window_size_ != 0)
            continue;
        ++windows_;
        while (analyser_.next(frame_))
            add_frame(is_thinned ? thinning : 1);
        if (frames_ >= std::max(first_look, 2 * searched_frames_))
            look(double(position_) / analyser_.layout().rate());
    }
}

void cliff_finder::finish() {
    if (frames_ != searched_frames_)
        look(INFINITY);
}

void cliff_finder::resume() {
    cutoff_ = cutoff_at(INFINITY);
    analyser_.reset();
    position_ = 0;
}

void cliff_finder::reset() {
    resume();
    forget_frames();
    loudest_ = 0;
    cutoff_ = NAN;
}

double cliff_finder::cutoff_at(double seconds) {
    for (; !ahead_.empty() && ahead_.front().seconds <= seconds; ahead_.erase(ahead_.begin()))
        cutoff_ = ahead_.front().cutoff;
    return cutoff_;
}

void cliff_finder::look(double seconds) {
    ahead_.push_back({seconds, search()});
    searched_frames_ = frames_;
}

void cliff_finder::forget_frames() {
    std::ranges::fill(power_sums_, 0.0);
    std::ranges::fill(log_sums_, 0.0);
    weights_ = 0;
    windows_ = frames_ = searched_frames_ = 0;
}

void cliff_finder::add_frame(double weight) {
    const float highest = highest_of(frame_);
    if (highest <= silent_share * loudest_)
        return;
    if (loudest_ <= silent_share * highest) {
        forget_frames();
        weight = 1;
    }
    loudest_ = std::max(loudest_, highest);
    // This lies under the rounding of floats, and keeps the logarithm of an empty bin near that of the others.
    const float least = std::max(1e-20F * highest, std::numeric_limits<float>::min());
    vectorised([weight, least, frame = std::span(frame_), powers = power_sums_.data(), logs = log_sums_.data()] {
        for (std::size_t bin = 0; bin < frame.size(); ++bin) {
            const float power = frame[bin] + least;
            powers[bin] += weight * power;
            // A float's bits are its logarithm to within 0.2 dB, and far quicker to get.
            logs[bin] += weight * std::bit_cast<std::int32_t>(power);
        }
    });
    weights_ += weight;
    ++frames_;
}

double cliff_finder::search() {
    const double top = analyser_.frequencies().back();
    if (frames_ < least_frames || top <= lowest_cliff)
        return NAN;
    const auto room = [&](std::size_t index) {
        return std::span(curves_).subspan(index * frame_.size(), frame_.size());
    };
    const curve mean{analyser_.frequencies()[1], room(0), room(2)};
    const curve typical{mean.step, room(1), room(2)};
    const auto sound = power_sums_.begin() + std::ptrdiff_t(lowest_sound / mean.step);
    const double level = 10 * std::log10(std::accumulate(sound, power_sums_.end(), 0.0) * mean.step / weights_);
    for (std::size_t bin = 0; bin < frame_.size(); ++bin) {
        mean.levels[bin] = 10 * std::log10(power_sums_[bin] / weights_) - level;
        typical.levels[bin] = 10 * std::log10(2.0) * (log_sums_[bin] / weights_ / (1 << 23) - 126.94) - level;
    }

    // From the top down, each stretch of frequencies that passes is one cliff, which lies where the drop is greatest.
    double found = NAN;
    cliff greatest;
    for (auto bin = std::ptrdiff_t((top - stretch_gap) / mean.step); bin >= 0; --bin) {
        const double hz = double(bin) * mean.step;
        const cliff here = hz > lowest_cliff ? cliff_at(hz, mean, typical, top) : cliff{};
        if (here.drop > greatest.drop)
            greatest = here;
        if (here.drop > 0 || greatest.drop == 0)
            continue;
        if (greatest.edge <= highest_cliff * top && (std::isnan(found) || greatest.is_constant)) {
            found = greatest.edge;
            if (!greatest.is_faint)
                break;
        }
        greatest = {};
    }
    return std::round(found);
}

}  // namespace kfft::detail
