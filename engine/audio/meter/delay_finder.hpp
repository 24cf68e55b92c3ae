// The delay between two recordings, by generalised cross-correlation in two stages. Whitened stretches of each are
// correlated with the other over all the lags, which tells whether they are related and roughly how. Then the peak of
// the impulse response, weighted by coherence, gives the delay to a fraction of a sample.
#pragma once

#include "audio/meter/delay_refiner.hpp"
#include "common/checkpoint.hpp"

namespace kfft::detail {

struct found_delay {
    /// In samples, by which the measured sound is late. NaN where the two seem unrelated.
    double samples = NAN;
    /// From 0 to 1, and under a half where there is no delay.
    double confidence = 0;
    std::optional<bool> is_inverted{};
    /// The samples by which the delay grows with each sample, or 0 if it seems steady.
    double drift = 0;

    [[nodiscard]] bool exists() const { return !std::isnan(samples); }
};

/// One thread at a time.
class delay_finder {
public:
    /// It borrows `progress`.
    delay_finder(double rate, std::size_t longest_delay, checkpoint& progress);
    /// The samples in a stretch that is looked for in the other recording.
    [[nodiscard]] static std::size_t probe_size(double rate);

    /// Tries up to this many stretches of each.
    [[nodiscard]] found_delay find(const sound_pair& both, std::size_t probes);

private:
    struct match {
        std::ptrdiff_t delay;
        /// How many times the peak is higher than the correlation around it, and than chance would make it.
        double prominence;
        /// Where the stretch starts in the recording that is early.
        std::size_t start;
    };

    void plan(std::size_t probe);
    /// Adds the best match in each block of lags, for a stretch of the reference if `sign` is 1, and else of the other.
    void look_for(const sound_pair& both, int sign, std::size_t start, float least_whitened,
                  std::vector<match>& matches);
    /// Transforms `line_`, and gives false if it is silent.
    [[nodiscard]] bool whiten(aligned_bins& bins, float least_whitened);
    /// About the root of how many samples make up the correlation at this lag. A drum beat in each of two unrelated
    /// recordings gives a prominent peak, but a narrow one. It spoils `line_`.
    [[nodiscard]] double breadth_at(std::size_t lag);
    [[nodiscard]] found_delay choose(const sound_pair& both, std::vector<match> matches);

    double rate_;
    std::size_t longest_delay_;
    checkpoint& progress_;
    delay_refiner refiner_;
    /// Half the size of the transform, which is less than probe_size() for short sounds.
    std::size_t probe_ = 0;
    std::unique_ptr<real_transform<float>> transform_;
    aligned_floats line_;
    aligned_bins probe_bins_;
    aligned_bins bins_;
    aligned_bins products_;
};

}  // namespace kfft::detail
