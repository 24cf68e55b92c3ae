#pragma once

#include "audio/band_map.hpp"
#include "audio/spectrum_summary.hpp"
#include "audio/unit_scale.hpp"
#include "common/checkpoint.hpp"

#include <kfft/audio_analyser.hpp>

#include <cstdint>

namespace kfft::detail {

/// The mean spectrum of each interval of a stream; a frame belongs to the interval that holds its centre. Used like
/// audio_analyser. One thread at a time.
class level_meter {
public:
    struct reading {
        /// In samples.
        std::uint64_t start = 0;
        std::uint64_t end = 0;
        /// Channels × bands, in the unit of the settings.
        std::vector<float> levels{};
        /// Of the mean over the channels, before bands are formed.
        spectrum_summary summary{};
        /// The summary's peak power in the unit of the settings.
        float peak_level = 0;
    };

    /// `interval` is in samples, at least 1, and need not be whole. Throws kfft::error as audio_analyser does.
    level_meter(const analysis_settings& settings, const audio_format& format, double interval, checkpoint check = {});

    [[nodiscard]] std::size_t push(const audio_block& block);
    /// Makes the last part of an interval count as one.
    void finish();
    /// Null when more samples are needed. Valid until the next call.
    [[nodiscard]] const reading* next();
    void reset();

    [[nodiscard]] std::size_t channels() const { return analyser_.channels(); }
    [[nodiscard]] std::span<const double> frequencies() const { return bands_.frequencies(); }
    [[nodiscard]] std::string active_backend() const { return analyser_.active_backend(); }
    [[nodiscard]] std::optional<std::string> take_warning() { return analyser_.take_warning(); }

private:
    void take_reading();

    analysis_settings settings_;
    double interval_;
    unsigned input_channels_;
    checkpoint checkpoint_;
    audio_analyser analyser_;
    band_map bands_;
    unit_scale scale_;
    summariser summariser_;

    std::vector<float> frame_;
    std::vector<double> sums_;
    aligned_floats channel_power_;
    std::vector<float> mean_power_;
    reading reading_;
    std::uint64_t samples_ = 0;
    std::uint64_t frames_ = 0;
    std::uint64_t summed_ = 0;
    std::uint64_t readings_ = 0;
    bool finished_ = false;
};

}  // namespace kfft::detail
