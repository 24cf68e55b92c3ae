#pragma once

#include "options/audio_parts.hpp"

#include <kfft/audio_analyser.hpp>

#include <cmath>
#include <vector>

namespace kfft::detail {

/// Finds where a stream's spectrum drops steeply to next to nothing, as it does at a lossy encoder's low-pass filter.
/// A cliff stays where it is, so it reads only a share of a long stream, and looks again only when it has read twice as
/// much. One thread at a time.
class cliff_finder {
public:
    /// It reads at least that many seconds in full, of the one channel that is chosen or else of all.
    cliff_finder(const channel_part& stored, double full_seconds);

    /// Takes the whole block.
    void push(audio_block block);
    /// Has it look once more, for the time INFINITY.
    void finish();
    /// Starts another run of the same stream, whose time counts from 0.
    void resume();
    void reset();

    /// What was known at this time in the run, which must not step back. It is in whole hertz and the same at any gain:
    /// the highest cliff that has sound under it, or else the lowest of the faint ones, or else NaN. One next to half
    /// the sample rate is any converter's filter, and does not count.
    [[nodiscard]] double cutoff_at(double seconds);

private:
    struct finding {
        double seconds;
        double cutoff;
    };

    void add_frame(double weight);
    void forget_frames();
    void look(double seconds);
    [[nodiscard]] double search();

    audio_analyser analyser_;
    std::size_t window_size_;
    double full_windows_;
    std::vector<float> frame_;
    /// Samples in this run, and windows since the sound began, with those that were passed over.
    std::uint64_t position_ = 0;
    std::uint64_t windows_ = 0;

    /// For each bin, over the frames that are not silent: the weighted sums of its power and of its logarithm.
    std::vector<double> power_sums_;
    std::vector<double> log_sums_;
    /// Room for two curves, and for a part of one while it is sorted.
    std::vector<double> curves_;
    double weights_ = 0;
    std::size_t frames_ = 0;
    std::size_t searched_frames_ = 0;
    /// The power of the strongest bin so far.
    float loudest_ = 0;

    /// Samples come ahead of the readings, and how far must not change a result.
    std::vector<finding> ahead_;
    double cutoff_ = NAN;
};

}  // namespace kfft::detail
