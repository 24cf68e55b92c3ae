#pragma once

#include "video/backend.hpp"

#include <optional>
#include <set>
#include <vector>

namespace kfft::detail::video {

/// Some drivers compute some sizes wrongly and report nothing. So what a stream has prepared first runs on frames of
/// grey noise, on the device and on the CPU. Each way through the kernels is tried once. One thread at a time.
class trial {
public:
    explicit trial(const spectrum_setup&);
    trial(const trial&) = delete;
    trial& operator=(const trial&) = delete;

    // These take note of the spectrum's prepare calls.
    void note_numbers(unit);
    void note_colours(const colouring&, bool is_scaled);
    void note_means(const bin_groups&);
    void note_correlation(const correlation_weights&);

    [[nodiscard]] bool is_due(bool has_device_targets) const;
    /// Whether `tried` agrees with the CPU. It is left prepared as it was, but with the trial's frames in it.
    [[nodiscard]] bool passes(spectrum& tried, const backend& owner, bool has_device_targets);

private:
    struct kept_colouring {
        std::vector<bin_range> columns;
        std::vector<bin_range> rows;
        std::vector<std::uint32_t> palette;
        /// Without its spans.
        colouring levels;
        bool is_scaled;
    };
    struct kept_groups {
        std::vector<std::uint16_t> rings;
        std::vector<double> divisors;
    };
    struct kept_weights {
        std::vector<float> across;
        std::vector<float> down;
    };
    /// What has been prepared since the last trial.
    struct work {
        std::optional<unit> numbers;
        std::optional<kept_colouring> colours;
        std::optional<kept_groups> means;
        std::optional<kept_weights> correlation;
    };

    /// What `noted_` comes to, as far as the kernels differ.
    [[nodiscard]] std::set<std::string> ways(bool has_device_targets) const;

    std::vector<float> column_weights_;
    std::vector<float> row_weights_;
    spectrum_setup setup_;
    work noted_;
    std::set<std::string> passed_;
};

}  // namespace kfft::detail::video
