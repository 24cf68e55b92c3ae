#include "audio/band_map.hpp"

#include "fft/errors.hpp"
#include "fft/vector_math.hpp"
#include "options/limits.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace kfft::detail {
namespace {

/// The bins from `low` to `high` Hz that have a share, which `share_at` gives for a bin's frequency.
template <class Share>
band collect(double low, double high, double step, std::size_t bins, Share share_at) {
    const auto bin_at = [&](double hz) { return static_cast<std::size_t>(std::min(hz / step, double(bins - 1))); };
    band result{bin_at(low)};
    for (std::size_t bin = result.first_bin; bin <= bin_at(high + step); ++bin) {
        const double share = share_at(static_cast<double>(bin) * step);
        if (share > 0) {
            if (result.weights.empty())
                result.first_bin = bin;
            result.weights.push_back(share);
        }
    }
    return result;
}

double triangle(double x, double low, double centre, double high) {
    return x <= centre ? (x - low) / (centre - low) : (high - x) / (high - centre);
}

/// Sums the lanes of each argument.
float4 lane_sums(float4 a, float4 b, float4 c, float4 d) {
    const auto pair_sums = [](float4 x, float4 y) {
        return __builtin_shufflevector(x, y, 0, 2, 4, 6) + __builtin_shufflevector(x, y, 1, 3, 5, 7);
    };
    return pair_sums(pair_sums(a, b), pair_sums(c, d));
}

/// Where bands lie along their scale.
struct band_spacing {
    explicit band_spacing(const band_part& bands) : start(bands.scale.position_of(bands.min_freq)) {
        const bool is_mel = bands.scale.kind == freq_scale::mel;
        pitch = (bands.scale.position_of(bands.max_freq) - start) / static_cast<double>(bands.count + is_mel);
        if (bands.scale.kind == freq_scale::note) {
            start = std::round(start) - 0.5;
            pitch = 1;
        }
        // Mel triangles reach to their neighbours' centres; other bands only touch.
        reach = is_mel ? pitch : pitch / 2;
    }

    [[nodiscard]] double low_edge(std::size_t index) const { return start + static_cast<double>(index) * pitch; }

    double start;
    double pitch;
    /// From a band's edge to its centre.
    double reach;
};

std::vector<band> make_bands(const source_parts& parts, double noise_bandwidth) {
    const frequency_scale& scale = parts.bands.scale;
    const bool is_mel = scale.kind == freq_scale::mel;
    const std::size_t bins = parts.framing.fft_size / 2 + 1;
    const double step = parts.rate() / static_cast<double>(parts.framing.fft_size);
    const band_spacing spacing(parts.bands);
    const double reach = spacing.reach;

    std::vector<band> bands;
    for (std::size_t index = 0; index < parts.bands.count; ++index) {
        const double from = spacing.low_edge(index);
        const double low = scale.hz_at(from);
        const double centre = scale.hz_at(from + reach);
        const double high = scale.hz_at(from + 2 * reach);
        band& made = bands.emplace_back(collect(low, high, step, bins, [&](double hz) {
            if (!is_mel)
                return (std::min(high, hz + step / 2) - std::max(low, hz - step / 2)) / step;
            if (scale.style == mel_style::kaldi)
                return triangle(scale.position_of(hz), from, from + reach, from + 2 * reach);
            return triangle(hz, low, centre, high);
        }));

        const double width = std::accumulate(made.weights.begin(), made.weights.end(), 0.0);
        double divisor = is_mel && parts.bands.norm == mel_norm::area ? (high - low) / 2 : 1;
        if (parts.normalization != normalization::none)
            divisor *= parts.normalization == normalization::density ? width : std::min(width, noise_bandwidth);
        for (double& weight : made.weights)
            weight /= divisor;
    }
    return bands;
}

}  // namespace

std::vector<double> centres_of(const source_parts& parts) {
    const band_part& bands = parts.bands;
    std::vector<double> centres;
    if (bands.count != 0) {
        const band_spacing spacing(bands);
        for (std::size_t index = 0; index < bands.count; ++index)
            centres.push_back(bands.scale.hz_at(spacing.low_edge(index) + spacing.reach));
        return centres;
    }
    for (std::size_t bin = 0; bin <= parts.framing.fft_size / 2; ++bin) {
        const double hz = static_cast<double>(bin) * parts.rate() / static_cast<double>(parts.framing.fft_size);
        if (hz >= bands.min_freq && hz <= bands.max_freq)
            centres.push_back(hz);
    }
    if (centres.empty())
        throw settings_error("no bin lies between " + named("min-freq", bands.min_freq) + " and " +
                             named("max-freq", bands.max_freq) + "; move them apart, raise fft-size or set bands");
    return centres;
}

band_map::band_map(const source_parts& parts, double noise_bandwidth)
    : bins_(parts.framing.fft_size / 2 + 1), frequencies_(centres_of(parts)), root_guard_(parts.bands.root_guard) {
    if (parts.bands.count == 0)
        first_bin_ = std::llround(frequencies_.front() * static_cast<double>(parts.framing.fft_size) / parts.rate());
    const auto bands = make_bands(parts, noise_bandwidth);
    for (std::size_t first = 0; first < bands.size(); first += 4)
        add_group(std::span(bands).subspan(first, std::min<std::size_t>(4, bands.size() - first)));
}

void band_map::add_group(std::span<const band> bands) {
    group& added = groups_.emplace_back();
    for (const band& each : bands)
        added.length = std::max(added.length, (each.weights.size() + 3) / 4 * 4);
    const std::size_t base = weights_.size();
    weights_.resize(base + 4 * added.length);
    for (std::size_t member = 0; member < bands.size(); ++member) {
        const band& each = bands[member];
        added.first_bins[member] = std::min(each.first_bin, input_size() - added.length);
        std::size_t place = each.first_bin - added.first_bins[member];
        for (const double weight : each.weights) {
            weights_[base + place / 4 * 16 + member * 4 + place % 4] = static_cast<float>(weight);
            ++place;
        }
    }
}

void band_map::apply(float* power, float* out) const {
    if (root_guard_)
        take_roots({power, bins_}, static_cast<float>(*root_guard_));
    if (groups_.empty())
        std::copy_n(power + first_bin_, size(), out);
    else
        vectorised([this, power, out] { sum_groups(power, out); });
}

void band_map::sum_groups(const float* power, float* out) const {
    const float* weights = weights_.data();
    const auto totals_of = [&](const group& bands) {
        std::array<float4, 4> sums;
        for (std::size_t member = 0; member < 4; ++member)
            sums[member] = load4(power + bands.first_bins[member]) * load4(weights + 4 * member);
        for (std::size_t place = 4; place < bands.length; place += 4)
            for (std::size_t member = 0; member < 4; ++member)
                sums[member] += load4(power + bands.first_bins[member] + place) * load4(weights + 4 * (place + member));
        weights += 4 * bands.length;
        return lane_sums(sums[0], sums[1], sums[2], sums[3]);
    };
    const std::size_t rest = size() % 4;
    for (const group& bands : std::span(groups_).first(size() / 4)) {
        const float4 totals = totals_of(bands);
        std::memcpy(out, &totals, sizeof totals);
        out += 4;
    }
    if (rest != 0) {
        const float4 totals = totals_of(groups_.back());
        std::memcpy(out, &totals, rest * sizeof(float));
    }
}

}  // namespace kfft::detail
