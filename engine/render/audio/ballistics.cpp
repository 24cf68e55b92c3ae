#include "render/audio/ballistics.hpp"

#include <cmath>

namespace kfft::render {

ballistics::ballistics(std::size_t size, double fall_rate, double hold)
    : fall_rate_(fall_rate), hold_(hold), latest_(size), levels_(size), peaks_(size), releases_(size) {}

void ballistics::clear() {
    for (std::vector<float>* values : {&latest_, &levels_, &peaks_})
        std::fill(values->begin(), values->end(), 0.0F);
    time_ = 0;
}

void ballistics::adopt(const ballistics& earlier, const regridder& convert, std::size_t panels) {
    convert.apply(earlier.latest_.data(), latest_.data(), panels);
    convert.apply(earlier.levels_.data(), levels_.data(), panels);
    convert.apply(earlier.peaks_.data(), peaks_.data(), panels);
    time_ = earlier.time_;
    for (std::size_t i = 0; i < releases_.size(); ++i)
        releases_[i] = std::min(time_ + hold_, convert.is_identity() ? earlier.releases_[i] : HUGE_VAL);
}

float ballistics::left_after(double seconds) const {
    return seconds > 0 ? static_cast<float>(std::pow(10.0, -fall_rate_ * seconds / 10)) : 1;
}

float ballistics::peak_after(std::size_t index, double seconds, float left_after_all) const {
    return peaks_[index] *
           (releases_[index] <= time_ ? left_after_all : left_after(time_ + seconds - releases_[index]));
}

void ballistics::add(const timed_values& spectrum) {
    const double elapsed = spectrum.time - time_;
    const float left = left_after(elapsed);
    std::copy(spectrum.values.begin(), spectrum.values.end(), latest_.begin());
    for (std::size_t i = 0; i < latest_.size(); ++i)
        levels_[i] = std::max(latest_[i], levels_[i] * left);
    for (std::size_t i = 0; hold_ > 0 && i < latest_.size(); ++i) {
        const float peak = peak_after(i, elapsed, left);
        peaks_[i] = std::max(peak, latest_[i]);
        // A steady tone wavers by a rounding error, and must still renew its peak.
        if (latest_[i] >= 0.99F * peak)
            releases_[i] = spectrum.time + hold_;
    }
    time_ = spectrum.time;
}

void ballistics::read_levels(double now, std::span<float> out) const {
    const float left = left_after(now - time_);
    for (std::size_t i = 0; i < out.size(); ++i)
        out[i] = std::max(latest_[i], levels_[i] * left);
}

void ballistics::read_peaks(double now, std::span<float> out) const {
    const float left = left_after(now - time_);
    for (std::size_t i = 0; i < out.size(); ++i)
        out[i] = std::max(latest_[i], peak_after(i, now - time_, left));
}

}  // namespace kfft::render
