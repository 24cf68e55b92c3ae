#pragma once

#include "audio/meter/tone_spectrum.hpp"

#include <map>

namespace kfft::detail {

/// Picks the steady part of a tone out of windows that overlap by half, so that silence and fades do not count. A
/// window is steady if those on both sides have the same tone. One thread at a time.
class steady_tone {
public:
    /// The samples of the channels whose power is averaged.
    using sound = std::span<const std::vector<double>>;

    explicit steady_tone(const tone_part& part) : part_(part) {}

    /// Takes the window with which the sound ends. One that is not `on_grid` lies closer to the one before.
    void add(tone_transform& transform, sound latest, bool on_grid);
    /// The sound has had its last window. The next one starts afresh.
    void end_run(sound latest);
    /// Forgets all but the latest window.
    void start_reading();

    /// The spectrum of the steady tone since then. It has no figures unless that tone dominates.
    [[nodiscard]] tone_spectrum find(sound latest) const;
    [[nodiscard]] const tone_spectrum& latest_window() const { return latest_; }
    /// Whether a window has come since start_reading().
    [[nodiscard]] bool has_windows() const { return windows_ > 0; }

private:
    /// Steady windows in a row. Its power is their sum, and its figures are those of the first.
    struct stretch : tone_spectrum {
        double count = 0;

        [[nodiscard]] double energy() const { return count > 0 ? count * std::pow(10.0, figures.level / 10) : 0; }
    };

    [[nodiscard]] const stretch& best_stretch() const;
    /// Whether that has as much energy as the loudest window of any tone.
    [[nodiscard]] bool has_steady_tone() const;
    void add_steady(const tone_spectrum& window);
    void keep_samples(sound latest);
    /// For a tone that is too short to have a steady window: the purest of some windows of several lengths.
    [[nodiscard]] tone_spectrum search(sound samples) const;

    tone_part part_;
    tone_spectrum latest_;
    tone_spectrum next_;
    /// Whether the latest window is of this run, and whether it has the tone of the one before.
    bool is_running_ = false;
    bool goes_on_ = false;

    double windows_ = 0;
    stretch current_;
    stretch strongest_;
    /// Over all windows: that of the band, and that of the tones by their bins.
    double all_power_ = 0;
    std::map<long long, double> tone_power_;
    /// The highest level of a window's tone, and the sound around it, which is not all there yet if it is awaited.
    double loudest_ = -HUGE_VAL;
    std::vector<std::vector<double>> around_loudest_;
    bool awaits_samples_ = false;
};

}  // namespace kfft::detail
