#pragma once

#include "audio/meter/cross_sums.hpp"
#include "audio/samples/sample_line.hpp"
#include "audio/sources/multi_plan.hpp"
#include "audio/steps/band_map.hpp"

namespace kfft::detail {

/// For each bin or band. All three are NaN where the reference is silent.
struct transfer_curves {
    /// In dB, radians, and squared from 0 to 1.
    std::vector<float> gain;
    std::vector<float> phase;
    std::vector<float> coherence;
};

/// How a transfer function is averaged. Both are in seconds.
struct averaging {
    /// The time constant with which earlier windows fade.
    double smoothing = 0;
    /// From one start_reading() to the next.
    double interval = 0;

    friend bool operator==(const averaging&, const averaging&) = default;
};

/// The mean auto and cross spectra of two aligned streams, over whole windows, and the transfer function that follows.
/// With several resolutions, the long windows have longer hops too, and are read at lower rates. One thread at a time.
class KFFT_EXPORT cross_spectra {
public:
    cross_spectra(const source_parts& parts, const averaging& times, const backend_part& backend);

    void set_times(const averaging& times);
    void push(const float* reference, const float* measured, std::size_t count);
    /// The samples that follow do not go on from these.
    void break_off();
    /// Starts a new mean, unless the windows fade by themselves.
    void start_reading();
    void clear();

    [[nodiscard]] transfer_curves curves() const;
    /// How many windows have been added in all.
    [[nodiscard]] std::uint64_t window_count() const { return window_count_; }

private:
    struct length_of_window {
        length_of_window(const source_parts& parts, const resolution& planned, const provider& backend);
        /// Those of the reading, with the ones before if it has too few.
        [[nodiscard]] cross_sums means() const;

        resolution plan;
        /// At its own rate.
        framing_part sizes;
        cross_transform transform;
        band_map map;
        cross_sums sums;
        cross_sums earlier;
        /// The share of the sums that is left after each window. It is 1 for the mean of a reading.
        double keep = 1;
        std::int64_t next = 0;
    };
    /// Each has half the rate of the one before.
    struct rate_level {
        std::array<sample_line, 2> lines{sample_line(simd::widest_floats), sample_line(simd::widest_floats)};
    };

    void use_samples();

    double rate_;
    std::size_t size_;
    std::vector<length_of_window> lengths_;
    std::vector<rate_level> levels_;
    const simd::float_kernels& kernels_;
    std::uint64_t window_count_ = 0;
};

}  // namespace kfft::detail
