#include "audio/band_map.hpp"

#include "common/frequency_scale.hpp"
#include "fft/errors.hpp"
#include "options/resolve.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace kfft::detail {
namespace {

/// The bins from `low` to `high` Hz that have a share, which `share_at` gives for a bin's frequency.
template <class Share>
band collect(double low, double centre, double high, double step, std::size_t bins, Share share_at) {
    const auto bin_at = [&](double hz) { return static_cast<std::size_t>(std::min(hz / step, double(bins - 1))); };
    band result{centre, bin_at(low)};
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

}  // namespace

std::vector<band> make_bands(const analysis_settings& resolved, unsigned rate, double noise_bandwidth) {
    const frequency_scale scale{resolved.freq_scale, resolved.mel_style};
    const bool is_mel = scale.kind == freq_scale::mel;
    const std::size_t bins = resolved.fft_size / 2 + 1;
    const double step = rate / static_cast<double>(resolved.fft_size);

    double start = scale.position_of(resolved.min_freq);
    double pitch = (scale.position_of(resolved.max_freq) - start) / static_cast<double>(resolved.bands + is_mel);
    if (scale.kind == freq_scale::note) {
        start = std::round(start) - 0.5;
        pitch = 1;
    }
    // Mel triangles reach to their neighbours' centres; other bands only touch.
    const double reach = is_mel ? pitch : pitch / 2;

    std::vector<band> bands;
    for (std::size_t index = 0; index < resolved.bands; ++index) {
        const double from = start + static_cast<double>(index) * pitch;
        const double low = scale.hz_at(from);
        const double centre = scale.hz_at(from + reach);
        const double high = scale.hz_at(from + 2 * reach);
        band& made = bands.emplace_back(collect(low, centre, high, step, bins, [&](double hz) {
            if (!is_mel)
                return (std::min(high, hz + step / 2) - std::max(low, hz - step / 2)) / step;
            if (scale.style == mel_style::kaldi)
                return triangle(scale.position_of(hz), from, from + reach, from + 2 * reach);
            return triangle(hz, low, centre, high);
        }));

        const double width = std::accumulate(made.weights.begin(), made.weights.end(), 0.0);
        double divisor = is_mel && resolved.mel_norm == mel_norm::area ? (high - low) / 2 : 1;
        if (resolved.normalization != normalization::none)
            divisor *= resolved.normalization == normalization::density ? width : std::min(width, noise_bandwidth);
        for (double& weight : made.weights)
            weight /= divisor;
    }
    return bands;
}

band_map::band_map(const analysis_settings& resolved, unsigned rate, double noise_bandwidth)
    : bins_(resolved.fft_size / 2 + 1) {
    if (resolved.bands != 0) {
        const auto bands = make_bands(resolved, rate, noise_bandwidth);
        for (const band& each : bands)
            frequencies_.push_back(each.centre_hz);
        for (std::size_t first = 0; first < bands.size(); first += 4)
            add_group(std::span(bands).subspan(first, std::min<std::size_t>(4, bands.size() - first)));
        return;
    }
    for (std::size_t bin = 0; bin < bins_; ++bin) {
        const double hz = static_cast<double>(bin) * rate / static_cast<double>(resolved.fft_size);
        if (hz < resolved.min_freq)
            ++first_bin_;
        else if (hz <= resolved.max_freq)
            frequencies_.push_back(hz);
    }
    if (frequencies_.empty())
        throw settings_error("no bin lies between min-freq (" + number_text(resolved.min_freq) + ") and max-freq (" +
                             number_text(resolved.max_freq) + "); move them apart, raise fft-size or set bands");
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

void band_map::apply(const float* power, float* out) const {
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
