#pragma once

#include "audio/sources/source.hpp"
#include "audio/steps/band_sums.hpp"
#include "common/float_lanes.hpp"

#include <span>

namespace kfft::detail {

/// The centre of each band, or of each bin within the frequency limits, in Hz. Throws kfft::error if there is none.
[[nodiscard]] std::vector<double> centres_of(const source_parts& parts);

/// In Hz.
struct band_edges {
    double low;
    double centre;
    double high;
};

[[nodiscard]] band_edges edges_of(const band_part& bands, std::size_t index);
/// How many bins of a transform of this size a band spans.
[[nodiscard]] double width_of(const source_parts& parts, std::size_t fft_size, std::size_t index);

/// Weights the power of every bin, and turns it into that of the bands, or of the bins within the frequency limits.
/// Immutable.
class band_map {
public:
    /// `noise_bandwidth` is the window's, in bins. Throws kfft::error if no bin lies within the limits.
    band_map(const source_parts& parts, double noise_bandwidth);
    /// Only the chosen bands, from the lowest `bins` bins of a transform of another size.
    band_map(const source_parts& parts, std::size_t fft_size, double noise_bandwidth,
             std::span<const std::size_t> chosen, std::size_t bins);

    /// For each of `count` rows, reads input_size() values and writes size(). The former may be changed.
    void apply(float* power, float* out, std::size_t count = 1) const;

    /// The count of bins, rounded up. The extra values only have to be finite.
    [[nodiscard]] std::size_t input_size() const { return sums_.row_size(); }
    /// How many rows are worth collecting for one call of apply(): they share work, but must stay in the cache.
    [[nodiscard]] std::size_t best_count() const { return sums_.empty() || bins_ > 2049 ? 1 : bins_ > 513 ? 4 : 8; }
    [[nodiscard]] std::size_t size() const { return size_; }
    /// Whether apply() would only copy every bin.
    [[nodiscard]] bool is_identity() const { return sums_.empty() && size() == bins_ && !is_weighted_ && !root_guard_; }

private:
    std::size_t bins_;
    std::size_t first_bin_ = 0;
    std::size_t size_;
    bool is_weighted_;
    std::optional<double> root_guard_;
    band_sums sums_;
    /// Of each plain bin that is kept.
    aligned_floats weights_;
};

}  // namespace kfft::detail
