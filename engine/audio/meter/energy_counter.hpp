#pragma once

#include "audio/meter/padded_sound.hpp"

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
    static constexpr std::size_t reach = 12;

    /// Several sums take the values in turn, so that no addition waits for the last and cutting changes no bit.
    template <bool Squares>
    class running_sum {
    public:
        template <class Real>
        void add(std::span<const Real> values);
        [[nodiscard]] double total() const;

    private:
        std::array<double, 16> parts_{};
        std::size_t next_ = 0;
    };

    struct channel {
        /// The latest input of each high-pass section, and the latest output of the last.
        std::array<double, 5> before{};
        /// The latest outputs of those sections.
        std::array<double, 2 * reach> recent{};
        running_sum<true> energy;
        running_sum<false> samples;
    };

    void design(weighting_curve curve, double rate);
    void add_weighted(channel& state, const float* samples, std::size_t count);
    /// Filters `count` values that follow the channel's recent ones in `line_`.
    void add_corrected(channel& state, std::size_t count);

    double gain_;
    /// Of the curve's high-pass sections; none for no weighting.
    std::vector<double> poles_;
    /// Half of a symmetric filter that makes up what those lack of the curve at this sample rate.
    std::array<double, reach + 1> correction_{};
    std::vector<channel> channels_;
    std::vector<double> line_;
    std::uint64_t count_ = 0;
    bool has_started_ = false;
};

}  // namespace kfft::detail
