// The named results of the meters. The manual's page on the meters says what each one means.
#pragma once

#include <kfft/export.hpp>

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace kfft {

/// A flag is 0 or 1.
enum class figure_type { number, whole_number, curve, flag };

/// How the value of one video frame counts toward that of many.
enum class figure_merge { none, mean, sum };

/// One result of a meter. Its texts last as long as the process.
struct figure {
    const char* name = "";
    /// Such as "Hz". It is empty for a plain ratio, and "unit" stands for the option of that name.
    const char* unit = "";
    figure_type type = figure_type::number;
    /// NaN where the figure cannot be had.
    double value = 0;
    figure_merge merge = figure_merge::none;
    /// What a curve has in place of a value, with NaN where a part cannot be had. It is borrowed from the meter, until
    /// its next reading.
    std::span<const float> curve{};
    /// Above 1, the curve has an equal run of values for each of this many channels.
    std::size_t channels = 1;
};

/// Both throw kfft::error, with the names that there are, for any other.
[[nodiscard]] KFFT_EXPORT double value_named(std::span<const figure> figures, std::string_view name);
[[nodiscard]] KFFT_EXPORT std::span<const float> curve_named(std::span<const figure> figures, std::string_view name);

/// The video meter's figures for a stretch of frames, as `kfft measure` gives them. It has no curves.
class KFFT_EXPORT figure_totals {
public:
    /// Takes the same figures each time.
    void add(std::span<const figure> frame);

    [[nodiscard]] std::uint64_t frames() const { return frames_; }
    /// A figure that no frame counted toward has the first frame's value.
    [[nodiscard]] std::vector<figure> figures() const;

private:
    struct total {
        figure sum;
        std::uint64_t count = 0;
    };

    std::vector<total> totals_;
    std::uint64_t frames_ = 0;
};

}  // namespace kfft
