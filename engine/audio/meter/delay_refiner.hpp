#pragma once

#include "audio/meter/cross_sums.hpp"

#include <optional>
#include <span>

namespace kfft::detail {

/// Two recordings that start together.
struct sound_pair {
    std::span<const float> reference;
    std::span<const float> measured;

    /// The parts that they have in common at this delay, from sample `start` of the early one on.
    [[nodiscard]] sound_pair aligned(std::ptrdiff_t delay, std::size_t start = 0, std::size_t most = SIZE_MAX) const;
};

struct refined_delay {
    double samples = 0;
    /// Nothing where the response does not tell.
    std::optional<bool> is_inverted{};
    /// How much of the spectrum is coherent, times for how many samples. It is 0 for a tone, which has no one delay.
    double evidence = 0;
};

/// Turns a rough delay into the place of the impulse response's peak. One thread at a time.
class delay_refiner {
public:
    delay_refiner(double rate, std::size_t longest_delay);

    /// Whether a rough delay may be off by this much.
    [[nodiscard]] bool covers(std::ptrdiff_t error) const { return std::size_t(std::abs(error)) <= window_size_ / 4; }
    /// The rough delay was found in this stretch of the recording that is early.
    [[nodiscard]] refined_delay refine(const sound_pair& both, std::ptrdiff_t rough, std::size_t start,
                                       std::size_t length);
    /// How fast the delay of aligned sound grows, as it does between recorders with clocks of their own.
    [[nodiscard]] double drift(const sound_pair& aligned);

private:
    struct estimate {
        double samples;
        std::optional<bool> is_inverted;
        /// The mean coherence of the bins, beyond that of chance.
        double coherence;
    };
    struct plan {
        explicit plan(std::size_t chosen_size);

        std::size_t size;
        cross_transform forward;
        std::unique_ptr<real_transform<double>> inverse;
        cross_sums sums;
    };

    /// Both take aligned sound. This leaves its sums in the plan, and gives false if it is too short for any.
    [[nodiscard]] bool add_up(const sound_pair& aligned);
    [[nodiscard]] estimate measure(const sound_pair& aligned, std::ptrdiff_t rough);

    std::size_t window_size_;
    double longest_delay_;
    std::optional<plan> plan_;
};

}  // namespace kfft::detail
