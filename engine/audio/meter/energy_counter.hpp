#pragma once

#include "audio/meter/padded_sound.hpp"
#include "kernels/simd/float_kernels.hpp"

#include <array>
#include <span>
#include <vector>

namespace kfft::detail {

/// Sums the energy of the samples under a weighting curve. The curve is a filter in time, since the bins of a short
/// window cannot follow it in the bass. One thread at a time.
class energy_counter {
public:
    /// Both are means over the samples and the channels.
    struct powers {
        /// A full-scale sine has 1.
        double weighted;
        /// The square of the samples' own mean, with no gain.
        double squared_mean;
    };

    energy_counter(const input_part& input, weighting_curve curve);

    void push(padded_sound& sound, std::int64_t first, std::size_t count);
    /// Counts the last samples, which are still in the filter.
    void finish();
    /// Of the samples since the last call.
    [[nodiscard]] powers take();
    void reset();

private:
    static constexpr std::size_t reach = simd::correction_reach;

    /// Several sums take the values in turn, so that no addition waits for the last and cutting changes no bit.
    template <bool Squares>
    class running_sum {
    public:
        void add(std::span<const float> values);
        [[nodiscard]] double total() const;

    private:
        std::array<double, 16> parts_{};
        std::size_t next_ = 0;
    };

    struct channel {
        /// The latest outputs of the high-pass sections.
        std::array<float, 2 * reach> recent{};
        running_sum<true> energy;
        running_sum<false> samples;
    };

    void design(weighting_curve curve, double rate);
    void add_weighted(padded_sound& sound, std::int64_t first, std::size_t count);
    /// Filters `count` values, which leave room for the channel's recent ones at the start of the line.
    void add_corrected(channel& state, float* line, std::size_t count);

    double gain_;
    const simd::float_kernels& kernels_;
    /// The curve's high-pass sections for every two channels; none for no weighting.
    std::vector<simd::high_pass_pair> high_passes_;
    /// Half of a symmetric filter that makes up what those lack of the curve at this sample rate.
    std::array<float, reach + 1> correction_{};
    std::vector<channel> channels_;
    std::array<aligned_floats, 2> lines_;
    std::uint64_t count_ = 0;
    bool has_started_ = false;
};

}  // namespace kfft::detail
