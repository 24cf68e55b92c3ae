#pragma once

#include "audio/stft/window_stream.hpp"
#include "options/feature_parts.hpp"

#include <span>
#include <vector>

namespace kfft::detail {

/// The logarithm of each window's energy. It cuts the same windows as a plain source, and is fed and read in step
/// with one. One thread at a time.
class window_energy {
public:
    /// `unit` is what a sample of 1 stands for.
    window_energy(const source_parts& source, const cepstral_part& part, double unit = 1);

    /// Takes all of a block that the source has just taken.
    void push(const audio_block& block);
    void finish() { stream_.finish(); }
    /// Writes one value for each channel of as many frames as are ready and fit, and returns the count of values.
    std::size_t next(std::span<float> energies);
    void reset() { stream_.reset(); }
    /// All of the above for a whole clip, with no source beside it.
    void read_clip(audio_block clip, std::span<float> energies, checkpoint& progress);

    [[nodiscard]] float of_silence() const { return logarithm_of(0); }

private:
    [[nodiscard]] double sum_of_squares(const float* window);
    [[nodiscard]] float logarithm_of(double energy) const;

    window_stream stream_;
    window_conditioner conditioner_;
    std::vector<double> weights_;
    std::size_t channels_;
    /// How many channels' energy makes up each of those.
    std::size_t averaged_;
    double gain_;
    double floor_;
};

}  // namespace kfft::detail
