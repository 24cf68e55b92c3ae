#include "audio/meter/steady_tone.hpp"

#include <algorithm>
#include <functional>
#include <utility>

namespace kfft::detail {
namespace {

/// In dB.
constexpr double steady_level = 0.1;

/// The purer a tone is, the gentler the end of a fade that would show in its noise, and the less its level wavers.
double steady_step(const tone_spectrum& first, const tone_spectrum& second) {
    return std::clamp(30 * std::pow(10.0, -std::max(first.figures.snr, second.figures.snr) / 20), 0.002, steady_level);
}

bool have_one_tone(const tone_spectrum& first, const tone_spectrum& second, double decibels) {
    return std::abs(first.figures.level - second.figures.level) < decibels &&
           std::abs(first.figures.hertz - second.figures.hertz) < first.bin_width;
}

}  // namespace

void steady_tone::add(tone_transform& transform, sound latest, bool on_grid) {
    transform.run(latest, latest.front().size() - part_.window_size(), next_);
    const bool goes_on = is_running_ && on_grid && have_one_tone(latest_, next_, steady_step(latest_, next_));
    if (goes_on && goes_on_)
        add_steady(latest_);
    goes_on_ = goes_on;
    is_running_ = true;
    std::swap(latest_, next_);

    ++windows_;
    all_power_ += latest_.band_power;
    const tone_figures& found = latest_.figures;
    if (found.has_tone())
        tone_power_[std::llround(found.hertz / latest_.bin_width)] += std::pow(10.0, found.level / 10);
    if (found.level > loudest_) {
        loudest_ = found.level;
        awaits_samples_ = !has_steady_tone();
    } else if (awaits_samples_) {
        keep_samples(latest);
    }
}

void steady_tone::add_steady(const tone_spectrum& window) {
    if (current_.count > 0 && have_one_tone(current_, window, steady_level)) {
        std::vector<double>& sums = current_.power;
        vectorised([&] { std::transform(sums.begin(), sums.end(), window.power.begin(), sums.begin(), std::plus{}); });
        ++current_.count;
        return;
    }
    if (current_.energy() > strongest_.energy())
        std::swap(current_, strongest_);
    static_cast<tone_spectrum&>(current_) = window;
    current_.count = 1;
}

void steady_tone::keep_samples(sound latest) {
    around_loudest_.clear();
    for (const std::vector<double>& samples : latest)
        around_loudest_.emplace_back(samples.end() - std::ptrdiff_t(std::min(samples.size(), 2 * part_.window_size())),
                                     samples.end());
    awaits_samples_ = false;
}

void steady_tone::end_run(sound latest) {
    if (awaits_samples_ || (!has_windows() && !latest.front().empty()))
        keep_samples(latest);
    is_running_ = false;
}

void steady_tone::start_reading() {
    awaits_samples_ = false;
    current_.count = strongest_.count = all_power_ = windows_ = 0;
    tone_power_.clear();
    loudest_ = -HUGE_VAL;
    around_loudest_.clear();
}

const steady_tone::stretch& steady_tone::best_stretch() const {
    return current_.energy() > strongest_.energy() ? current_ : strongest_;
}

bool steady_tone::has_steady_tone() const {
    // The hum around a short tone is steady too.
    return best_stretch().energy() > 0.9 * std::pow(10.0, loudest_ / 10);
}

tone_spectrum steady_tone::find(sound latest) const {
    const stretch& steady = best_stretch();
    tone_spectrum found;
    if (has_steady_tone()) {
        found = static_cast<const tone_spectrum&>(steady);
        for (double& power : found.power)
            power /= steady.count;
        found.evaluate(part_);
    } else if (awaits_samples_ || !around_loudest_.empty()) {
        found = search(awaits_samples_ ? latest : around_loudest_);
    }

    double own_power = 0;
    for (const auto& [bin, power] : tone_power_)
        if (std::abs(double(bin) - found.figures.hertz / latest_.bin_width) <= tone_spectrum::lobe)
            own_power += power;
    // A line-up tone may be fainter than the words before it. A steady stretch has a window more on each side.
    const bool lasts = has_steady_tone() && 2 * (steady.count + 2) >= windows_;
    if (own_power < (lasts ? 0.05 : 0.5) * all_power_)
        found.figures = {};
    return found;
}

tone_spectrum steady_tone::search(sound samples) const {
    // In dB. Some of many windows have less noise by chance, and those of a fade have less distortion.
    constexpr double worth_changing = 0.2;
    constexpr double most_fading = 0.05;
    const std::size_t length = samples.front().size();
    const std::size_t longest = std::min(length, part_.window_size());
    tone_spectrum purest;
    tone_spectrum tried;
    double loudest = -HUGE_VAL;
    for (const std::size_t sixteenths : {16, 12, 8, 6, 4}) {
        const std::size_t size = longest * sixteenths / 16;
        if (size < 8 * tone_spectrum::lobe)
            break;
        tone_transform transform(part_, size);
        for (std::size_t first = 0; first + size <= length; first += longest / 16) {
            transform.run(samples, first, tried);
            loudest = std::max(loudest, tried.figures.level);
            const auto is_loud = [&](const tone_spectrum& each) { return each.figures.level >= loudest - most_fading; };
            if (is_loud(tried) && (!is_loud(purest) || tried.figures.snr > purest.figures.snr + worth_changing))
                std::swap(purest, tried);
        }
    }
    return purest;
}

}  // namespace kfft::detail
