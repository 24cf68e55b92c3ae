#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace kfft::render {

/// Values that stand for a stretch of time. Times are seconds since the painter's last reset.
struct timed_values {
    std::span<const float> values;
    /// The middle of the stretch.
    double time = 0;
    double duration = 0;
};

/// Which stretch of the given duration, counted from time 0, holds a moment.
[[nodiscard]] std::int64_t slot_of(double time, double duration);

/// Past spectra in bounded memory. Spectra in the same slot of time become one cell, which holds their mean power or
/// the first one's phase. One thread at a time.
class history {
public:
    enum class when_full { forget_oldest, double_slots };

    struct settings {
        /// Values in a spectrum.
        std::size_t width = 1;
        /// Cells; at least 2.
        std::size_t capacity = 2;
        double slot_duration = 1;
        when_full overflow = when_full::forget_oldest;
        bool phase = false;
    };

    explicit history(const settings&);

    /// Forgets everything; nothing is known before `begin`.
    void restart(double begin);
    /// In order of time.
    void add(const timed_values&);

    /// The values for one column, when time is cut into columns of `duration`: the mean of the cells in it, and in
    /// later ones too if `to_the_end`, or if there is none, a value between its neighbours'. False if nothing is known.
    [[nodiscard]] bool read(std::int64_t column, double duration, bool to_the_end, std::span<float> out) const;

    [[nodiscard]] double begin() const { return begin_; }
    [[nodiscard]] std::size_t size() const { return cells_.size(); }
    /// From the oldest on. Only the newest can still change, unless the slots double.
    [[nodiscard]] timed_values cell(std::size_t index) const;

private:
    struct stretch {
        double time;
        double duration;
    };

    [[nodiscard]] std::size_t place_of(std::size_t index) const { return (oldest_ + index) % settings_.capacity; }
    [[nodiscard]] std::span<float> values_of(std::size_t index) {
        return {values_.data() + place_of(index) * settings_.width, settings_.width};
    }
    [[nodiscard]] std::size_t first_from(std::int64_t column, double duration) const;
    [[nodiscard]] bool joins_newest(double time) const;
    void double_slots();
    /// Makes `values`, which stand for `into`, stand for `more` as well.
    void merge(stretch& into, std::span<float> values, const timed_values& more) const;

    settings settings_;
    double slot_duration_;
    double begin_ = 0;
    std::size_t oldest_ = 0;
    std::vector<stretch> cells_;
    std::vector<float> values_;
};

}  // namespace kfft::render
