#include "audio/steps/band_map.hpp"

#include "fft/vector_math.hpp"
#include "options/limits.hpp"

#include <kfft/error.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace kfft::detail {
namespace {

/// The bins from `low` to `high` Hz that have a share, which `share_at` gives for a bin's frequency.
template <class Share>
band collect(double low, double high, const bin_grid& bins, Share share_at) {
    const auto bin_at = [&](double hz) {
        return static_cast<std::size_t>(std::clamp(bins.bin_at(hz), 0.0, double(bins.count() - 1)));
    };
    band result{bin_at(low)};
    for (std::size_t bin = result.first_bin; bin <= bin_at(high + bins.step()); ++bin) {
        const double share = share_at(bins.hz_at(static_cast<double>(bin)));
        if (share > 0) {
            if (result.weights.empty())
                result.first_bin = bin;
            result.weights.push_back(share);
        }
    }
    return result;
}

double triangle(double x, double low, double centre, double high) {
    const double height = x <= centre ? (x - low) / (centre - low) : (high - x) / (high - centre);
    // Rounding can move a corner past the bin that it lies on, which a logarithm would show in a band with no other.
    return height > 1e-9 ? height : 0;
}

/// The share of each bin that lies in a band.
band shares_of(const source_parts& parts, std::size_t fft_size, std::size_t index) {
    const frequency_scale& scale = parts.bands.scale;
    const double step = parts.rate() / static_cast<double>(fft_size);
    const band_spacing spacing = parts.bands.spacing();
    const double from = spacing.low_edge(index);
    const band_edges edges = edges_of(parts.bands, index);
    return collect(edges.low, edges.high, parts.bins(fft_size), [&](double hz) {
        if (scale.kind != freq_scale::mel)
            return (std::min(edges.high, hz + step / 2) - std::max(edges.low, hz - step / 2)) / step;
        if (scale.style == mel_style::kaldi)
            return triangle(scale.position_of(hz), from, from + spacing.reach, from + 2 * spacing.reach);
        return triangle(hz, edges.low, edges.centre, edges.high);
    });
}

/// Half a bin stands in for DC, where a tilt has no value.
double weight_of_bin(const source_parts& parts, std::size_t fft_size, std::size_t bin) {
    const double gain = parts.weighting.power_gain(std::max(double(bin), 0.5) * parts.rate() / double(fft_size));
    return parts.bands.root_guard ? std::sqrt(gain) : gain;
}

band make_band(const source_parts& parts, std::size_t fft_size, double noise_bandwidth, std::size_t index) {
    band made = shares_of(parts, fft_size, index);
    const double width = std::accumulate(made.weights.begin(), made.weights.end(), 0.0);
    const band_edges edges = edges_of(parts.bands, index);
    double divisor = parts.bands.norm == mel_norm::area ? (edges.high - edges.low) / 2 : 1;
    if (parts.normalization != normalization::none)
        divisor *= parts.normalization == normalization::density ? width : std::min(width, noise_bandwidth);
    for (double& weight : made.weights)
        weight /= divisor;
    for (std::size_t i = 0; i < made.weights.size() && !parts.weighting.is_flat(); ++i)
        made.weights[i] *= weight_of_bin(parts, fft_size, made.first_bin + i);
    return made;
}

std::vector<band> make_bands(const source_parts& parts, std::size_t fft_size, double noise_bandwidth,
                             std::span<const std::size_t> chosen) {
    std::vector<band> bands;
    bands.reserve(chosen.size());
    for (const std::size_t index : chosen)
        bands.push_back(make_band(parts, fft_size, noise_bandwidth, index));
    return bands;
}

std::vector<std::size_t> every_index(std::size_t count) {
    std::vector<std::size_t> indices(count);
    std::iota(indices.begin(), indices.end(), 0);
    return indices;
}

}  // namespace

band_edges edges_of(const band_part& bands, std::size_t index) {
    const band_spacing spacing = bands.spacing();
    const double from = spacing.low_edge(index);
    return {bands.scale.hz_at(from), bands.scale.hz_at(from + spacing.reach),
            bands.scale.hz_at(from + 2 * spacing.reach)};
}

double width_of(const source_parts& parts, std::size_t fft_size, std::size_t index) {
    const band shares = shares_of(parts, fft_size, index);
    return std::accumulate(shares.weights.begin(), shares.weights.end(), 0.0);
}

std::vector<double> centres_of(const source_parts& parts) {
    const band_part& bands = parts.bands;
    std::vector<double> centres;
    if (bands.count != 0) {
        const band_spacing spacing = bands.spacing();
        for (std::size_t index = 0; index < bands.count; ++index)
            centres.push_back(bands.scale.hz_at(spacing.low_edge(index) + spacing.reach));
        return centres;
    }
    const bin_grid bins = parts.bins();
    const double lowest = bands.every_bin(parts.rate()).min_freq;
    for (std::size_t bin = 0; bin < bins.count(); ++bin) {
        // Rounding must not put the lowest of two sides under half the rate.
        const double hz = std::max(bins.hz_at(static_cast<double>(bin)), lowest);
        if (hz >= bands.min_freq && hz <= bands.max_freq)
            centres.push_back(hz);
    }
    if (centres.empty())
        throw settings_error("no bin lies between " + named("min-freq", bands.min_freq) + " and " +
                             named("max-freq", bands.max_freq) + "; move them apart, raise fft-size or set bands");
    return centres;
}

band_map::band_map(const source_parts& parts, double noise_bandwidth)
    : band_map(parts, parts.framing.fft_size, noise_bandwidth, every_index(parts.bands.count), parts.bins().count()) {
    if (parts.bands.count != 0)
        return;
    const std::vector<double> centres = centres_of(parts);
    size_ = centres.size();
    first_bin_ = std::llround(parts.bins().bin_at(centres.front()));
    for (std::size_t i = 0; i < size_ && is_weighted_; ++i)
        weights_.push_back(static_cast<float>(weight_of_bin(parts, parts.framing.fft_size, first_bin_ + i)));
}

band_map::band_map(const source_parts& parts, std::size_t fft_size, double noise_bandwidth,
                   std::span<const std::size_t> chosen, std::size_t bins)
    : bins_(bins), size_(chosen.size()), is_weighted_(!parts.weighting.is_flat()), root_guard_(parts.bands.root_guard),
      sums_(make_bands(parts, fft_size, noise_bandwidth, chosen), bins) {}

void band_map::apply(float* power, float* out, std::size_t count) const {
    for (std::size_t row = 0; row < count && root_guard_; ++row)
        take_roots({power + row * input_size(), bins_}, static_cast<float>(*root_guard_));
    if (!sums_.empty())
        sums_.apply(power, count, out);
    vectorised([&] {
        const auto limited = [](float value) { return value < highest_power ? value : highest_power; };
        if (is_weighted_ && !sums_.empty())
            std::transform(out, out + count * size_, out, limited);
        for (std::size_t row = 0; row < count && sums_.empty(); ++row) {
            const float* kept = power + row * input_size() + first_bin_;
            if (is_weighted_)
                std::transform(weights_.begin(), weights_.end(), kept, out + row * size_,
                               [&](float weight, float value) { return limited(weight * value); });
            else
                std::copy_n(kept, size_, out + row * size_);
        }
    });
}

}  // namespace kfft::detail
